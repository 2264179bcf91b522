. Counts the places where a word occurs in a text, a byte at a time through pointers.
WORK     +LDA    #100000
AGAIN    STA     ROUNDS
         LDA     #TEXT
TRY      STA     FROM
         STA     HERE
         CLEAR   X
MATCH    CLEAR   A
         LDCH    SOUGHT,X
         COMP    #0
         JEQ     FOUND
         RMO     A,S
         LDCH    @HERE
         COMPR   A,S
         JLT     MOVE
         JGT     MOVE
         LDA     HERE
         ADD     #1
         STA     HERE
         TIX     #0
         J       MATCH
FOUND    LDA     COUNT
         ADD     #1
         STA     COUNT
MOVE     LDA     FROM
         ADD     #1
         COMP    #SOUGHT
         JLT     TRY
         LDA     ROUNDS
         SUB     #1
         COMP    #0
         JGT     AGAIN
         LDA     COUNT
         RSUB
ROUNDS   RESW    1
FROM     RESW    1
HERE     RESW    1
COUNT    WORD    0
TEXT     BYTE    C'a loader loads what a linker has linked, and a load map shows where'
SOUGHT   BYTE    C'load'
         BYTE    X'00'
