P START 0
 JSUB SUB
 RSUB
SUB +LDA #0xFA290
 SHIFTL A,4
 STA ON
ON LDX #1 . expect: fault illegal-instruction
 END P
. expect: says ::: p:6:
. expect: says called from here
