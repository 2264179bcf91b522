# Sorts 7,000 pseudo-random words by insertion, and returns the middle one.
work:   la    $t0, list+4
        addiu $t1, $t0, 28000
        move  $t2, $t0
        li    $t3, 1
        li    $t4, 69069
random: mul   $t3, $t3, $t4
        addiu $t3, $t3, 1
        srl   $t5, $t3, 8
        sw    $t5, 0($t2)
        addiu $t2, $t2, 4
        bne   $t2, $t1, random
        move  $t2, $t0
insert: lw    $t3, 0($t2)
        move  $t4, $t2
shift:  lw    $t5, -4($t4)
        blt   $t5, $t3, place
        sw    $t5, 0($t4)
        addiu $t4, $t4, -4
        j     shift
place:  sw    $t3, 0($t4)
        addiu $t2, $t2, 4
        bne   $t2, $t1, insert
        lw    $v0, 14000($t0)
        jr    $ra
        .data
list:   .word -1                # stops every shift
        .space 28000
