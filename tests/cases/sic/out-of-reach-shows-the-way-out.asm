. expect: says 5000 bytes from PC
. expect: says `+LDA`, or place the literal nearer with LTORG
P START 0
 +LDB #P
 LDA =1 . expect: out-of-reach
 RESB 5000
 END P
