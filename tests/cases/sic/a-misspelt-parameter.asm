P START 0
M MACRO &COUNT
 IF (&CONUT EQ 0) . expect: doubtful-variable
 ENDIF
 MEND
 M 1
 END P
