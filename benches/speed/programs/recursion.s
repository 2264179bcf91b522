# Ackermann's function of 3 and 9.
work:   li    $a0, 3
        li    $a1, 9
acker:  bnez  $a0, deeper
        addiu $v0, $a1, 1
        jr    $ra
deeper: bnez  $a1, both
        addiu $a0, $a0, -1
        li    $a1, 1
        j     acker
both:   addiu $sp, $sp, -8
        sw    $ra, 0($sp)
        sw    $a0, 4($sp)
        addiu $a1, $a1, -1
        jal   acker
        lw    $a0, 4($sp)
        lw    $ra, 0($sp)
        addiu $sp, $sp, 8
        addiu $a0, $a0, -1
        move  $a1, $v0
        j     acker
