P START 0
M MACRO &COUNT
 BYTE 1
 IF (&CONUT EQ 0) . expect: doubtful-variable
 MEXIT
 ENDIF
 BYTE 2
 MEND
 M 3
 BYTE 3
 END P
. expect: memory 0 0103
