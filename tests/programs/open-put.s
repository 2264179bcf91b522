# Opens put.so while it runs, finds put there, and calls it.
main:   la      $a0, file
        li      $v0, 100
        syscall
        move    $a0, $v0
        la      $a1, name
        li      $v0, 101
        syscall
        jalr    $v0
        done

.data
file:   .asciiz "put.so"
name:   .asciiz "put"
