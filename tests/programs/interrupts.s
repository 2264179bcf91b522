# Prints Cause for each interrupt, and ends after three. ENABLE is the store that allows them.
        .ktext 0x80000180
        mfc0 $a0, $13
        andi $a0, $a0, 0xFF7C
        li $v0, 34
        syscall
        lw $k0, 4($s7)
        li $k0, '.'
        sw $k0, 12($s7)
        addi $s0, $s0, 1
        eret
        .text
main:   lui $s7, 0xFFFF
        ei
        ENABLE
wait:   slti $t0, $s0, 3
        bnez $t0, wait
        li $v0, 10
        syscall
