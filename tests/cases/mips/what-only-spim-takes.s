# flags: --dialect spim
# expect: prints 873005061
 .verstamp 3 19
 .data
w: ori $t1, $0, 5
 .text
main: lw $a0, w
 beql $a0, 7, main
 jr print
 .lab print
 li $v0, 1
 syscall
 jr $ra
