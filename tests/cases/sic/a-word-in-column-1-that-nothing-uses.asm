P START 0
FIRST LDA #1
SPARE
RSBU . expect: ambiguous
BUMP . expect: ambiguous
BUMP MACRO
 ADD #1
 MEND
 END FIRST
