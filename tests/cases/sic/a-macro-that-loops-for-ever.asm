P START 0
M MACRO
 WHILE (1) . expect: limit
 ENDW
 MEND
 M
 END P
