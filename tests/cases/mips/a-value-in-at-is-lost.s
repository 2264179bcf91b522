.data
w:    .word 9
.text
main: li $at, 5
      move $a0, $at
      lw $t0, w
      move $a0, $at # expect: scratch-register
      lui $at, 1
      lw $t0, w
      move $at, $t0
      mtlo $at
      jr $ra
