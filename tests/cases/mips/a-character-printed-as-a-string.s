main: li $a0, 66
 li $v0, 4
 syscall # expect: fault bad-address
# expect: says call 11 prints a character
