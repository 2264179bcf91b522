. expect: says assembles with `--dialect sictools`
P START 0
 STA KEEP . expect: out-of-reach
 LDA #1
GAP RESW 1000
KEEP RESW 1
 END P
