# expect: prints 7
f: move $t9, $ra
 addi $a0, $a0, 1
 jr $t9
main: li $a0, 6
 jal f
 li $v0, 1
 syscall
 li $v0, 10
 syscall
