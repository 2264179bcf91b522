# expect: prints -1170105035
main: li $a1, 42
 li $v0, 40
 syscall
 li $v0, 41
 syscall
 li $v0, 1
 syscall
 done
