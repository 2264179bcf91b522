main: teq $0, $0
.ktext 0x80000180
 j there
back: done
there: putc 'k'
 j back
# expect: prints k
