# expect: memory 10000000 00000005
# expect: prints 5
.data 0x10000000
x: .word 5
.text
main: lw $a0, x
 li $v0, 1
 syscall
 done
