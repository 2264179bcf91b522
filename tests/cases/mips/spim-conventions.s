# flags: --dialect spim
# expect: prints 10  Exception 12  [Arithmetic overflow]  occurred and ignored\n0.100000000000000006
main: li $a0, 010
 li $v0, 1
 syscall
 li $t0, 0x7fffffff
 add $t0, $t0, $t0
 li.d $f12, 0.1
 li $v0, 3
 syscall
 jr $ra
