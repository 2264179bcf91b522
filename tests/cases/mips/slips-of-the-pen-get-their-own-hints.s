.text
 li t0, 5 # expect: bad-operand
 li $a0, 1 ; load one # expect: unknown-operation
 move $zer0, $t10 # expect: bad-register
# expect: says a register starts with `$`
# expect: says `;` separates statements
