# expect: prints 7
.data:
n: .word 7
.text:
.next:
 lw $a0, n
 li $v0, 1
 syscall
 li $v0, 10
 syscall
