P START 0
 USE CDATA the data
 WORD 1
 USE back to the code . expect: ambiguous
 RSUB
 END
