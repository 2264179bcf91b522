P START 0
M MACRO &A
 ENDIF . expect: macro
 MEND
 M 1,2 . expect: macro
 M B=1 . expect: macro
 END P
