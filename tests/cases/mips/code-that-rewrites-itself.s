# expect: prints ab
main: li $t0, 2
here: li $a0, 'a'
 li $v0, 11
 syscall
 lw $t1, here
 addiu $t1, $t1, 1
 sw $t1, here
 addiu $t0, $t0, -1
 bnez $t0, here
 done
