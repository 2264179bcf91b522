P START 0
K EQU 1+ . expect: syntax
V WROD 1 . expect: unknown-operation
 LDA #K
 LDA V
 LDA LENGHT . expect: undefined-symbol
 STA LENGHT
LENGTH RESW 1
 END P
. expect: says did you mean `LENGTH`?
. expect: says did you mean `WORD`?
