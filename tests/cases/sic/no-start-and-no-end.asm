. expect: memory 0 4C0000 01
 RSUB . expect: missing-start
 BYTE 1 . expect: missing-end
