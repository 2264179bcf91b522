. flags: --dialect sictools
. expect: memory 0 C0 C0 C4 C8
. expect: memory 100 000100 000003
p START 0
 FLOAT
 USE data
 FIX
 ORG 0x100
far WORD far,a+b
 ORG
 NORM
 USE
a FLOAT
b END p
