# expect: prints 321
.data
1: .word 3
   7:2
.text
main: lw $a0, 1b
1: li $v0, 1
 syscall
 addi $a0, $a0, -1
 bnez $a0, 1b
 b 1f
 syscall
1: jr $ra
