main: jr main # expect: bad-operand
 lui $r1, 5 # expect: bad-register
 syscall
# expect: says write `j` to go to a label
# expect: says did you mean `$1`
