# expect: prints **-
.macro repeat (%char, %times)
 li $t0, %times
again: putc %char
 subi $t0, $t0, 1
 bgtz $t0, again
.end_macro
.macro repeat %char
 repeat (%char, 1)
.end_macro
main: repeat ('*', 2)
 repeat '-'
 done
