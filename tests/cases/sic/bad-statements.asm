P START 0
 LDA . expect: syntax
 LAD P . expect: unknown-operation
 LDA #P,X . expect: bad-operand
 LDA =WORD 3 . expect: bad-constant
 +CLEAR X . expect: bad-operand
 LDA P,T . expect: bad-register
 EQU 3 . expect: missing-label
Q START 0 . expect: misplaced
 WORD P+P . expect: bad-expression
 WORD P*2 . expect: bad-expression
 WORD 1/0 . expect: bad-expression
 END P
