. Counts the primes below 60,000 with a sieve, again and again.
WORK     LDA     #200
AGAIN    STA     ROUNDS
         LDT     SIZE
         CLEAR   X
         LDA     #1
FILL     STCH    FLAGS,X
         TIXR    T
         JLT     FILL
         CLEAR   B               . the count
         LDS     #2              . the candidate
TRY      RMO     S,X
         CLEAR   A
         LDCH    FLAGS,X
         COMP    #0
         JEQ     NEXT
         ADDR    A,B
         CLEAR   A
STRIKE   STCH    FLAGS,X
         ADDR    S,X
         COMPR   X,T
         JLT     STRIKE
NEXT     LDA     #1
         ADDR    A,S
         COMPR   S,T
         JLT     TRY
         LDA     ROUNDS
         SUB     #1
         COMP    #0
         JGT     AGAIN
         RMO     B,A
         RSUB
ROUNDS   RESW    1
SIZE     WORD    60000
FLAGS    RESB    60000
