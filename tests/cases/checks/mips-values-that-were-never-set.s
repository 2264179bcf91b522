main: sw $s0, -4($sp)
      move $t1, $t9
      addi $t0, $t0, 1 # expect: check never-set
      beqz $t0, on
on:   lw $a0, -8($sp) # expect: check never-set
      li $v0, 1
      syscall
      lw $t2, -4($sp)
      add $t2, $t2, $gp # expect: check never-set
      lw $t3, 0($t2)
      jr $ra
