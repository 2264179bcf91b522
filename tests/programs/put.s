.globl put
put:    putc    letter
        jr      $ra

.data
letter: .byte   'p'
