# expect: prints 7
 li $a0, 7
 jal menu
 li $v0, 10
 syscall
menu: la $t0, case
 jr $t0
case: j main
main:
 li $v0, 1
 syscall
 li $v0, 10
 syscall
