# Prints 0, unless fill has written past the end of buffer and into after.
.comm buffer, 4
.comm after, 4
main:   jal     fill
        lw      $a0, after
        li      $v0, 1
        syscall
        done
