. Sums 200 words without an index register: each round rewrites the ADD's own address.
WORK     LDT     #200
         +LDA    #50000
AGAIN    STA     ROUNDS
         STA     TABLE
         CLEAR   X
STEP     LDA     SUM
FETCH    ADD     TABLE
         STA     SUM
         LDA     FETCH
         ADD     #3
         STA     FETCH
         TIXR    T
         JLT     STEP
         SUB     #600
         STA     FETCH
         LDA     ROUNDS
         SUB     #1
         COMP    #0
         JGT     AGAIN
         LDA     SUM
         RSUB
ROUNDS   RESW    1
SUM      WORD    0
TABLE    RESW    200
