P START 0
M MACRO &N
 IF (&N GT 6) . expect: macro
 RSUB
 ENDIF
 MEND
 M 5+5
 END
