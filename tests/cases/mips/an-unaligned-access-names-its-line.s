main: lw $t0, 2($sp) # expect: fault bad-address
