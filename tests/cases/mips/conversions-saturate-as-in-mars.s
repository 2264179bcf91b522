 li.s $f0, -3.0e10
 cvt.w.s $f0, $f0
 mfc1 $a0, $f0
 li $v0, 34
 syscall
 div.s $f0, $f2, $f2
 mfc1 $a0, $f0
 syscall
 done
# expect: prints 0x800000000x7fc00000
