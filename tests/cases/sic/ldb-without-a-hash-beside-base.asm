P START 0
 +LDB FAR . expect: base-register
 BASE FAR
 STB FAR
 LDB FAR . This is not beside BASE, so it may restore B.
 BASE NEAR
 LDB NEAR . expect: base-register
 LDB #FAR
 BASE FAR
NEAR RSUB
FAR WORD 7
 END P
