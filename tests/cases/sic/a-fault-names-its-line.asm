. expect: says division by zero, at 0003: DIV #0
P START 0
 LDA #1
 DIV #0 . expect: fault arithmetic
 END P
