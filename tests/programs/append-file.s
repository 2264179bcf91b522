# Adds the first bytes of the file "in" to the end of the file "out".
.data
from:   .asciiz "in"
to:     .asciiz "out"

.text
        la      $a0, from
        li      $a1, 0          # for reading
        li      $v0, 13
        syscall
        move    $a0, $v0
        move    $a1, $gp        # free memory serves as the buffer
        li      $a2, 9
        li      $v0, 14
        syscall
        move    $a2, $v0

        la      $a0, to
        li      $a1, 9          # for appending
        li      $v0, 13
        syscall
        move    $a0, $v0
        move    $a1, $gp
        li      $v0, 15
        syscall
        done
