P START 0
LDA #1
SPARE:
HLT . expect: ambiguous
END
