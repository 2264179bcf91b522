# Uses every segment, binding and kind of field. It prints AB.
        .globl  main
        .weak   show, maybe
        .comm   space, 8
        .lcomm  own, 4
        .data
table:  .word   show, maybe + 65
        .text
main:   lw      $a0, table + 4
        sw      $a0, space
        jal     show
        la      $t0, own
        lw      $a0, space
        addiu   $a0, $a0, 1
        bal     show
        teq     $zero, $zero
show:   li      $v0, 11
        syscall
        jr      $ra
        .ktext  0x80000180
        done
