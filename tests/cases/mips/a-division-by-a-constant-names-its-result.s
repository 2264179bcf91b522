main: div $t1, 2 # expect: bad-operand
 div $t1, $t1, 2
# expect: says writes only HI and LO
