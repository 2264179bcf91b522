main: add $t0, $t1, $t10 # expect: bad-register
 adddi $t0, $t0, 1 # expect: unknown-operation
 lw $t0, $t1 # expect: bad-operand
 sll $t0, $t0, LATER # expect: value-range
 add.d $f1, $f2, $f4 # expect: bad-register
 .space LATER # expect: not-yet-known
 li $t0, 0x100000000 # expect: value-range
main: nop # expect: duplicate-symbol
.data
 nop # expect: misplaced
LATER = 32
