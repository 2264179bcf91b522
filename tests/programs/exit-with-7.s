li $a0, 7
li $v0, 17
syscall
