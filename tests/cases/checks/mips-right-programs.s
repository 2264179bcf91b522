# expect: clean
.data
row0: .word 1, 2
row1: .word 3, 4
x:    .word 5
y:    .half 6
counts: .space 8
top:
after: .word 0, 0
.text
main: addi $sp, $sp, -4
      sw $ra, 0($sp)
      la $t0, row0
      lw $t1, 12($t0)
      la $t0, x
      lh $t1, 4($t0)
      la $t0, top
      sw $t1, -4($t0)
      lw $t1, counts
      beqz $t1, on
on:   jal result
      move $a0, $t1
      jal twice
      li $v0, 1
      syscall
      lw $ra, 0($sp)
      addi $sp, $sp, 4
      jr $ra
result: li $t1, 9
      jr $ra
twice: add $a0, $a0, $a0
      jr $ra
