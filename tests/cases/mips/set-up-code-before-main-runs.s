# expect: prints 7
 li $a0, 6
 jal f
 j main
f: addi $a0, $a0, 1
 jr $ra
main:
 li $v0, 1
 syscall
 li $v0, 10
 syscall
