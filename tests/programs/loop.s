loop:   nop
