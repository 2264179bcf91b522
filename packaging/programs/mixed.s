# The kinds of instruction that the benchmarks' programs leave out: bytes, halves, shifts,
# division and floating point. A nop follows each jump, so it also runs with delay slots.
work:   addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        jal   shout
        nop
        jal   digits
        nop
        jal   series
        nop
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
        nop

# Copies the text in capitals, counts each letter, and hashes it.
shout:  la    $t0, text
        la    $t1, copy
        la    $t5, counts
        li    $v0, 0
letter: lb    $t2, 0($t0)
        slti  $t3, $t2, 97
        bne   $t3, $zero, store
        nop
        xori  $t2, $t2, 32
store:  sb    $t2, 0($t1)
        lbu   $t2, 0($t1)
        sll   $t3, $t2, 1
        addu  $t3, $t3, $t5
        lhu   $t4, 0($t3)
        addi  $t4, $t4, 1
        sh    $t4, 0($t3)
        srl   $t3, $v0, 27
        sll   $v0, $v0, 5
        or    $v0, $v0, $t3
        xor   $v0, $v0, $t2
        addiu $t0, $t0, 1
        addiu $t1, $t1, 1
        bgtz  $t2, letter
        nop
        jr    $ra
        nop

# Adds up the squares of the decimal digits of the hash.
digits: sra   $t0, $v0, 1
        li    $t1, 10
        li    $v0, 0
digit:  div   $t0, $t1
        mflo  $t0
        mfhi  $t2
        mul   $t2, $t2, $t2
        add   $v0, $v0, $t2
        bnez  $t0, digit
        nop
        jr    $ra
        nop

# Sums 1/n in double precision, and n*n in single precision, for n below 20.
series: l.d   $f2, one
        l.d   $f10, twenty
        mov.d $f4, $f2
        sub.d $f0, $f2, $f2
        mtc1  $zero, $f12
term:   div.d $f6, $f2, $f4
        add.d $f0, $f0, $f6
        cvt.s.d $f8, $f4
        mul.s $f8, $f8, $f8
        add.s $f12, $f12, $f8
        s.s   $f12, squares
        add.d $f4, $f4, $f2
        c.lt.d $f4, $f10
        bc1t  term
        nop
        jr    $ra
        nop

        .data
one:    .double 1.0
twenty: .double 20.0
squares: .float 0.0
counts: .space 256
text:   .asciiz "A forward reference waits in a list, until its label is defined."
copy:   .space 80
