.data
n: .word 5
.text
 add $a0, $zero, n # expect: address-as-value
 blt $a0, n, end # expect: address-as-value
 la $a0, n
 li $a0, end - start
start: nop
end: done
