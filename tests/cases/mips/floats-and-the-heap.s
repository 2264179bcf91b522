# expect: prints 1.4142135 2 0x10040000
main: li.s $f0, 2
 sqrt.s $f12, $f0
 li $v0, 2
 syscall
 putc ' '
 c.lt.s 3, $f12, $f0
 ceil.w.s $f2, $f12
 mfc1 $a0, $f2
 movf $a0, $zero, 3
 li $v0, 1
 syscall
 putc ' '
 li $a0, 8
 li $v0, 9
 syscall
 move $a0, $v0
 li $v0, 34
 syscall
 done
