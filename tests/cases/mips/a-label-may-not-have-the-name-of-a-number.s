.eqv LEFT 97
main: li $t0, LEFT
LEFT: jr $ra # expect: duplicate-symbol
