. flags: --dialect sictools
. expect: prints 7
p START 0
 LDA #7
 FLOAT
 DIVF ten
 MULF ten
 FIX
 ADD #48
 WD #1
h J h
ten FLOT 10.0
 END p
