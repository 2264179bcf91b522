main: lw $s1, 6 # expect: fault bad-address
 jr $ra
# expect: says to load the number itself
