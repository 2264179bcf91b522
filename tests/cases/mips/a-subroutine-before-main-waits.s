# expect: prints 7
f: beqz $a0, main
 li $a0, 7
 jr $ra
main: li $a0, 1
 jal f
 li $v0, 1
 syscall
 li $v0, 10
 syscall
