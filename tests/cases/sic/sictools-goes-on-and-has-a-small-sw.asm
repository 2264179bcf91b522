. flags: --dialect sictools
. expect: prints division by zero\n5@
p START 0
 LDA #53
 DIV #0
 SVC 3
 WD #1
 COMP #60
 STSW w
 LDA w
 WD #1
h J h
w RESW 1
 END p
