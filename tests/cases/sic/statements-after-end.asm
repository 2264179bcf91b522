. expect: memory 0 4C0000 xx
P START 0
 RSUB
 END P
 WORD 1 . expect: after-end
 anything at all
