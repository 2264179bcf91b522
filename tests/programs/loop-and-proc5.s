proc5:  jr      $ra
loop:   nop
