# expect: prints 1048576.2
.data
f: .float 1048576.25f
.text
main: l.s $f12, f
 li $v0, 2
 syscall
 jr $ra
