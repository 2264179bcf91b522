# expect: prints 14.0 0.25 1073741824 65297
.data
v: .double 1.0, 2.0, 3.0, 4.0
.text
main: la $t0, v
 li $t1, 8
 ldxc1 $f2, $t1($t0)
 l.d $f4, v+16
 l.d $f6, v+24
 madd.d $f12, $f2, $f4, $f6
 li $v0, 3
 syscall 5
 putc ' '
 c.lt.d $fcc1, $f2, $f4
 bc1t $fcc1, 1f
 break 32768
1: recip.d $f12, $f6
 li $v0, 3
 syscall
 putc ' '
 mfhc1 $a0, $f2
 li $v0, 1
 syscall
 putc ' '
 di $a0
 li $v0, 1
 syscall
 jr.hb $ra
