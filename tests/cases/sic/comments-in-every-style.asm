. expect: memory 0 010001 4F0000 3B2E20 010002
# a line
// a line
/* a line */
; a line
P START 0
 LDA #1 load one
 RSUB and go back
 BYTE C';. '.glued
 LDA #2;glued
 END P
