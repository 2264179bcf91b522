# The loops over arrays that first programs have: filling, searching and adding up.
work:   la    $s0, marks
        li    $s1, 120
        addu  $s2, $s0, $s1

# Sets every byte to 0, and then every third byte to 1.
        move  $t0, $s0
        li    $t1, 1
clear:  sb    $zero, 0($t0)
        add   $t0, $t0, $t1
        blt   $t0, $s2, clear
        move  $t0, $s0
        li    $t2, 3
mark:   sb    $t1, 0($t0)
        addu  $t0, $t0, $t2
        bltu  $t0, $s2, mark

# Counts the bytes that are 0, and then those that are not.
        li    $v0, 0
        li    $t0, 0
zeros:  addu  $t1, $s0, $t0
        lbu   $t2, 0($t1)
        bnez  $t2, skip
        addiu $v0, $v0, 1
skip:   addiu $t0, $t0, 1
        bne   $t0, $s1, zeros
ones:   addi  $t0, $t0, -1
        addu  $t1, $s0, $t0
        lbu   $t2, 0($t1)
        beqz  $t2, pass
        addi  $v0, $v0, 1
pass:   bgtz  $t0, ones

# Fills the words with the count, and adds them up.
        la    $s0, words
        add   $s2, $s0, $s1
        move  $t0, $s0
fill:   sw    $v0, 0($t0)
        addi  $t0, $t0, 4
        blt   $t0, $s2, fill
        li    $t0, 0
        li    $t3, 30
total:  sll   $t1, $t0, 2
        add   $t1, $t1, $s0
        lw    $t2, 0($t1)
        add   $v0, $v0, $t2
        addi  $t0, $t0, 1
        blt   $t0, $t3, total

# Moves each word one place towards the start.
        li    $t0, 4
shift:  lw    $t1, words($t0)
        sw    $t1, words-4($t0)
        addiu $t0, $t0, 4
        blt   $t0, $s1, shift

# Finds the end of the text.
        la    $t0, text
length: lb    $t1, 0($t0)
        beqz  $t1, end
        addi  $t0, $t0, 1
        j     length
end:    jr    $ra

        .data
words:  .space 120
marks:  .space 120
text:   .asciiz "The loader applies each fix-up record."
