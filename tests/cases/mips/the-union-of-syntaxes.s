# expect: prints 9 -3 8 10 é
.eqv SHOW jal show
N = 2
.DATA
v: .word 7:N, 9:2
   8 -3
.text
main: LW $A0 v+8; SHOW
 lw $a0, v + 20
 SHOW
 li $a0, 010
 SHOW
 li $a0, '\n'
 SHOW
 puts e
 done
show: li $v0 1
 syscall
 putc ' '
 j $ra
.data
e: .asciiz "é"
