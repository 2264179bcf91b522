P START 0
J FIX . expect: doubtful-label
FIX RSUB
 END P
