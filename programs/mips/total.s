# Adds up some marks. It has a bug, which the student's guide finds.
        .data
marks:  .word 70, 80, 90
count:  .word 3

        .text
main:   la    $a0, marks
        jal   total
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

total:  li    $v0, 0
        lw    $t0, count
next:   lw    $t1, 0($a0)
        add   $v0, $v0, $t1
        addi  $a0, $a0, 4
        addi  $t0, $t0, -1
        bgez  $t0, next
        jr    $ra
