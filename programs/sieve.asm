. Prints the primes below LIMIT, by the sieve of Eratosthenes.
. The table has a program block of its own, so it can be declared where it
. is used and still lie after all the code.
SIEVE    START   0
LIMIT    EQU     100
         USE     TABLE
STRUCK   RESB    LIMIT         nonzero once a number is known to have a factor
         USE
FIRST   +LDT     #LIMIT
         CLEAR   A
         CLEAR   X
WIPE     STCH    STRUCK,X
         TIXR    T
         JLT     WIPE
         LDS     #2            S is the candidate
TRY      RMO     S,X
         CLEAR   A
         LDCH    STRUCK,X
         COMP    #0
         JGT     NEXT
         RMO     S,A
         JSUB    NUMBER
         RMO     S,X
         LDA     #1
STRIKE   STCH    STRUCK,X
         ADDR    S,X
         COMPR   X,T
         JLT     STRIKE
NEXT     LDA     #1
         ADDR    A,S
         COMPR   S,T
         JLT     TRY
         LDA     #10
         WD      #1
HALT     J       HALT
.
. Prints A in decimal, and a blank.
NUMBER   STA     REST
         LDA     #1
GROW     STA     UNIT          find the largest power of ten in it
         MUL     #10
         COMP    REST
         JLT     GROW
         JEQ     GROW
DIGIT    LDA     REST
         DIV     UNIT
         ADD     #48
         WD      #1
         SUB     #48
         MUL     UNIT
         MUL     =-1
         ADD     REST
         STA     REST
         LDA     UNIT
         DIV     #10
         STA     UNIT
         COMP    #0
         JGT     DIGIT
         LDA     #32
         WD      #1
         RSUB
         LTORG
REST     RESW    1
UNIT     RESW    1
         END     FIRST
