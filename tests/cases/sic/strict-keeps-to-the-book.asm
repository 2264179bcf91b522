. flags: --strict
P START 0
LONGLABEL RSUB . expect: beyond-book
 WORD 0x10 . expect: beyond-book
 END P
