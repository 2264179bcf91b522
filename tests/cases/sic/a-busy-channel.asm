P START 0
 LDS #PROG
 LDA #3
 SIO
 SIO . expect: fault illegal-instruction
PROG BYTE X'000000000000'
 END P
. expect: says use TIO
