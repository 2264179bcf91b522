.data
list: .word 1, 2
pointer: .word list
text: .ascii "ab"
more: .asciiz "c"
.text
main: lw $t0, pointer
      lw $t1, 4($t0)
      lw $t1, 8($t0) # expect: check out-of-bounds
      sw $zero, -4($t0) # expect: check out-of-bounds
      la $a0, text
      li $v0, 4
      syscall # expect: check out-of-bounds
      sw $zero, main # expect: check store-into-code
      jr $ra
