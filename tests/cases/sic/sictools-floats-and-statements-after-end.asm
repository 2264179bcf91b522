. flags: --dialect sictools
. expect: prints 4
p START 0
 LDF half
 MULF #8
 RMO F,A
 ADD #48
 WD #1
h J h
 END p
half FLOT 0.5
