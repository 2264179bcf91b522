.set noreorder
main: j next
 nop
next: jr $ra
 li $v0, 7 # expect: ambiguous
