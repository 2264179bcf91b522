main: addiu $sp, $sp, -30000
 sw $ra, ($sp) # expect: fault stack-overflow
 jal main
