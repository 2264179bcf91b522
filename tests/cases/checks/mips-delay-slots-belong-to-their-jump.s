# flags: --delay-slots
# expect: clean
main: li $s0, 1
      jal twice
      li $a0, 3
      li $v0, 10
      syscall
twice: addiu $sp, $sp, -4
      sw $s0, 0($sp)
      add $s0, $a0, $a0
      move $v0, $s0
      lw $s0, 0($sp)
      jr $ra
      addiu $sp, $sp, 4
