P START 0
 BYTE X'ABC' . expect: bad-constant
 BYTE X'GG' . expect: bad-constant
 WORD 1.5 . expect: bad-constant
 WORD 1F . expect: bad-constant
 BYTE 256 . expect: value-range
 WORD 16777216 . expect: value-range
 SHIFTL A,17 . expect: value-range
 END P
