main: move $s7, $ra
      li $s0, 1
      li $t0, 3
again: jal count
      addi $t0, $t0, -1
      bgtz $t0, again
      jr $s7
count: addi $sp, $sp, -8 # expect: check calling-convention
      li $s0, 2 # expect: check calling-convention
      li $t0, 2
down: addi $t0, $t0, -1 # expect: check calling-convention
      bgtz $t0, down
      jr $ra
