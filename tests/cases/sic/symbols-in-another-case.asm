. expect: memory 0 000006 000009 000001 000002
P START 0
 LDA one . expect: symbol-case
 LDA two
ONE WORD 1
two WORD 2
TWO EQU 0
 END P
