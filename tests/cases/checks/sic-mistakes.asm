P START 0
 STL SAVED
 LDA SUM . expect: check never-set
 COMP #0
 JEQ ON
ON LDA #LIST
 ADD #6
 STA PTR
 STA @PTR . expect: check out-of-bounds
 STA FLAG . expect: check out-of-bounds
 LDCH LIST,X . expect: check never-set
 STA ON . expect: check store-into-code
 LDB #SUM . expect: check base-register
 BASE FAR
 LDA FAR
 JSUB OUTER
 J @SAVED
OUTER JSUB INNER . expect: check lost-return
 CLEAR A
 RSUB
INNER RSUB
SAVED RESW 1
SUM RESW 1
LIST RESW 2
FLAG RESB 1
PTR RESW 1
 RESB 3000
FAR WORD 1
 END P
