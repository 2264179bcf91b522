main: li $ra, 0
 jr $ra # expect: fault bad-address
