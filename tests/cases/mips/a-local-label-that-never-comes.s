main: b 1b # expect: undefined-symbol
1: b 1f # expect: undefined-symbol
 jr $ra
