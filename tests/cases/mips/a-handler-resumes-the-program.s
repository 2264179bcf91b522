# expect: prints 13!
main: teqi $zero, 0
 putc '!'
 done
.ktext 0x80000180
 mfc0 $a0, $13
 srl $a0, $a0, 2
 li $v0, 1
 syscall
 mfc0 $k0, $14
 addiu $k0, $k0, 4
 mtc0 $k0, $14
 eret
