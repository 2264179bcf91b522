P START 0
M MACRO &A
 IF (&A EQ 1)
 LDA #0
 ELSE IF (&A EQ 2) . expect: macro
 ELSEIF (&A EQ 3) . expect: macro
 ENDIF
 MEND
 M 3
 END P
