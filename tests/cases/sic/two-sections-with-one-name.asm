P START 0
 RSUB
Q CSECT
 RSUB
Q CSECT . expect: duplicate-symbol
 RSUB
 END P
