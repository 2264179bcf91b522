. expect: memory 0 000003
P START 0
 LDA V - the first value . expect: doubtful-comment
V RESW 1
 END P
