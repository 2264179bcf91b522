# flags: --dialect mars
# expect: prints x41
.data
s: .asciiz "\x41\033"
.text
main: la $a0, s
 li $v0, 4
 syscall
 jr $ra
