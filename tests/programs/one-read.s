# Reads standard input with one system call, and prints what it got.
li $a0, 0
move $a1, $gp
li $a2, 60
li $v0, 14
syscall
puts $gp
done
