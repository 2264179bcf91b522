P START 0
 RSUB
CDATA USE . expect: ambiguous
 WORD 65
 END
