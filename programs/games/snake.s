# Snake. W, A, S and D steer, and Q ends the game. So does a wall, or the snake's own body.
#
# Bitmap display:
# - Unit width in pixels: 16
# - Unit height in pixels: 16
# - Display width in pixels: 512
# - Display height in pixels: 256
# - Base address for display: 0x10008000 ($gp)

        .eqv ROW    128             # The bytes in a row of 32 cells.
        .eqv SIZE   2048            # The bytes in the whole screen.
        .eqv WALL   0x50607A
        .eqv BODY   0x3CC864
        .eqv FOOD   0xF04646
        .eqv KEYS   0xFFFF0000

        .data
# The snake's cells as offsets into the screen. It is a ring, which holds every cell if need be.
ring:   .space SIZE
report: .asciiz "Length: "

# $s0 and $s1 are the places of the head and the tail in the ring, $s2 is the step to the next
# cell, and $s3 is the snake's length.
        .text
main:   li    $a0, 0                # A fixed seed makes every game the same.
        li    $a1, 5
        li    $v0, 40
        syscall
        jal   walls
        li    $t0, 8 * ROW + 16
        sw    $t0, ring
        li    $s0, 0
        li    $s1, 0
        li    $s2, 4
        li    $s3, 1
        jal   feed

turn:   move  $a0, $s2
        jal   steer
        move  $s2, $v0
        lw    $t0, ring($s0)
        add   $t0, $t0, $s2         # The cell that the head goes to.
        add   $t1, $t0, $gp
        lw    $t2, 0($t1)
        beq   $t2, WALL, over
        beq   $t2, BODY, over
        addi  $s0, $s0, 4
        andi  $s0, $s0, SIZE - 1
        sw    $t0, ring($s0)
        li    $t3, BODY
        sw    $t3, 0($t1)
        bne   $t2, FOOD, crawl
        addi  $s3, $s3, 1
        jal   feed
        j     rest
crawl:  lw    $t0, ring($s1)        # The tail moves on too, unless the snake has eaten.
        add   $t0, $t0, $gp
        sw    $zero, 0($t0)
        addi  $s1, $s1, 4
        andi  $s1, $s1, SIZE - 1
rest:   li    $a0, 140
        li    $v0, 32
        syscall
        j     turn

over:   la    $a0, report
        li    $v0, 4
        syscall
        move  $a0, $s3
        li    $v0, 1
        syscall
        li    $a0, '\n'
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

# Takes the old step in $a0, and gives the new one in $v0. The snake cannot turn straight back.
steer:  move  $v0, $a0
        li    $t0, KEYS
        lw    $t1, 0($t0)
        andi  $t1, $t1, 1
        beqz  $t1, steered
        lw    $t1, 4($t0)
        beq   $t1, 'q', over
        li    $t2, -ROW
        beq   $t1, 'w', point
        li    $t2, ROW
        beq   $t1, 's', point
        li    $t2, -4
        beq   $t1, 'a', point
        li    $t2, 4
        bne   $t1, 'd', steered
point:  add   $t3, $t2, $a0
        beqz  $t3, steered
        move  $v0, $t2
steered:
        jr    $ra

# Puts food on a random empty cell.
feed:   li    $a0, 0
        li    $a1, SIZE / 4
        li    $v0, 42
        syscall
        sll   $t0, $a0, 2
        add   $t0, $t0, $gp
        lw    $t1, 0($t0)
        bnez  $t1, feed
        li    $t1, FOOD
        sw    $t1, 0($t0)
        jr    $ra

# Draws the first and the last row, and the first and the last column.
walls:  li    $t1, WALL
        move  $t0, $gp
        addi  $t2, $gp, ROW
across: sw    $t1, 0($t0)
        sw    $t1, SIZE - ROW($t0)
        addi  $t0, $t0, 4
        bne   $t0, $t2, across
        addi  $t2, $gp, SIZE
down:   sw    $t1, -4($t0)
        sw    $t1, 0($t0)
        addi  $t0, $t0, ROW
        bne   $t0, $t2, down
        jr    $ra
