# expect: prints 7
again: li $a0, 7
 jal main
main: li $v0, 1
 syscall
 li $v0, 10
 syscall
 jal again
