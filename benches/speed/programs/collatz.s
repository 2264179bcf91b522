# The total length of the 3n+1 sequences that start below 100,000.
work:   li    $t0, 99999
        li    $t2, 1
        li    $v0, 0
start:  move  $t1, $t0
step:   addiu $v0, $v0, 1
        andi  $t3, $t1, 1
        beqz  $t3, halve
        sll   $t3, $t1, 1
        addu  $t1, $t1, $t3
        addiu $t1, $t1, 1
halve:  srl   $t1, $t1, 1
        bne   $t1, $t2, step
        addiu $t0, $t0, -1
        bne   $t0, $t2, start
        jr    $ra
