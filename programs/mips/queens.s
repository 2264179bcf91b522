# Counts the ways to place N queens so that none attacks another.
        .eqv  N, 8

        .macro call (%service)
        li    $v0, %service
        syscall
        .end_macro

        .data
legend: .asciiz " solutions\n"

        .text
        .globl main
main:   li    $a0, 0
        li    $a1, 0
        li    $a2, 0
        jal   place
        move  $a0, $v0
        call  (1)
        la    $a0, legend
        call  (4)
        call  (10)

# $a0, $a1 and $a2 have a bit for each square of this row that is attacked
# along a column or one of the diagonals. Returns the count in $v0.
place:  li    $v0, 1
        li    $t0, (1 << N) - 1
        beq   $a0, $t0, return
        addiu $sp, $sp, -24
        sw    $ra, 0($sp)
        sw    $a0, 4($sp)
        sw    $a1, 8($sp)
        sw    $a2, 12($sp)
        or    $t1, $a0, $a1
        nor   $t1, $t1, $a2
        and   $t1, $t1, $t0           # the free squares
        li    $v0, 0
try:    beqz  $t1, leave
        negu  $t2, $t1
        and   $t2, $t2, $t1           # the lowest of them
        xor   $t1, $t1, $t2
        sw    $t1, 16($sp)
        sw    $v0, 20($sp)
        lw    $a0, 4($sp)
        lw    $a1, 8($sp)
        lw    $a2, 12($sp)
        or    $a0, $a0, $t2
        or    $a1, $a1, $t2
        or    $a2, $a2, $t2
        sll   $a1, $a1, 1
        srl   $a2, $a2, 1
        jal   place
        lw    $t1, 20($sp)
        addu  $v0, $v0, $t1
        lw    $t1, 16($sp)
        b     try
leave:  lw    $ra, 0($sp)
        addiu $sp, $sp, 24
return: jr    $ra
