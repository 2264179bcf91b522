# expect: prints 7
quit: li $v0, 10
 syscall
main: li $a0, 7
 li $v0, 1
 syscall
 j quit
