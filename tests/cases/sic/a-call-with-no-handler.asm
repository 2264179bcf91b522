P START 0
 SVC 3 . expect: fault bad-call
 END P
