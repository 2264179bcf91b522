P START 0
 EXTDEF BUFFER1 . expect: bad-external
 EXTDEF BUFFER2 . expect: bad-external
BUFFER1 RESB 1
BUFFER2 RESB 1
 END
