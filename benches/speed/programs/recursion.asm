. Ackermann's function of 3 and 9, with S as m and A as n. X is the stack pointer.
WORK     LDS     #3
         LDA     #9
         CLEAR   X
         CLEAR   B
         LDT     #1
ACKER    COMPR   S,B
         JGT     DEEPER
         ADD     #1
         RSUB
DEEPER   COMP    #0
         JGT     BOTH
         LDA     #1
         SUBR    T,S
         J       ACKER
BOTH     STL     STACK,X
         STS     STACK+3,X
         LDL     #6
         ADDR    L,X
         SUB     #1
         JSUB    ACKER
         LDL     #6
         SUBR    L,X
         LDL     STACK,X
         LDS     STACK+3,X
         SUBR    T,S
         J       ACKER
STACK    RESW    20000
