.comm buffer, 64
.globl fill
fill:   li      $t0, 7
        sw      $t0, buffer+8
        jr      $ra
