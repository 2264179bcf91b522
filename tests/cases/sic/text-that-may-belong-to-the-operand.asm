P START 0
C EQU 65
 LDA SIZE X . expect: ambiguous
 LDA SIZE - 1 is the last . expect: ambiguous
SIZE WORD LAST - C the size . expect: ambiguous
 BYTE C 'Z' . expect: ambiguous
 BYTE C'A' X'0A' . expect: ambiguous
 FIX LDA SIZE . expect: ambiguous
 WORD 1 2 . expect: ambiguous
 WORD 1,024 . expect: ambiguous
 WORD 1,0,100, 001,002
 STCH SIZE X store it . expect: ambiguous
 LDX SIZE X counts down
 USE DEFAULT . expect: ambiguous
LAST LDA X'454F46' . expect: value-range
PUT MACRO &V,&W
 MEND
 PUT 8 9 . expect: ambiguous
 END
. expect: says write the literal =X'454F46'
