P START 0
M MACRO &N
 IF (&N GT 6) . expect: macro
 RSUB
 ENDIF
 MEND
 M 5+5
N MACRO &F
 IF (F EQ 1) . expect: ambiguous
 ENDIF
 MEND
 N 1
PUT MACRO CH . expect: macro
 MEND
 END
