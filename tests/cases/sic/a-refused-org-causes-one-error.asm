P START 400
 LDA #1
 ORG 500 . expect: value-range
 LDS #2
 ORG
 LDT #3
 END P
