# expect: memory 400000 3C011001 34280000 3C011001 00290821 8C2A0004 2408FFFB 3408FFFF 29010005 1420FFF7
main: la $t0, x
 lw $t2, x+4($t1)
 li $t0, -5
 li $t0, 65535
 blt $t0, 5, main
.data
x: .word 0
