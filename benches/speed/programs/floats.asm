. Sums 1/n for five million n in floating point, and returns a hundred times the sum.
WORK     LDT     TERMS
         LDX     #1
         CLEAR   A
         FLOAT
         STF     SUM
         LDA     #1
         FLOAT
         STF     ONE
TERM     RMO     X,A
         FLOAT
         STF     N
         LDF     ONE
         DIVF    N
         ADDF    SUM
         STF     SUM
         TIXR    T
         JLT     TERM
         LDA     #100
         FLOAT
         MULF    SUM
         FIX
         RSUB
TERMS    WORD    5000000
ONE      RESW    2
N        RESW    2
SUM      RESW    2
