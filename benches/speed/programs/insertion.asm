. Sorts 8,000 pseudo-random words by insertion, and returns the middle one.
WORK     LDT     BYTES
         LDS     #3
         CLEAR   X
         LDA     #1
RANDOM   MUL     #1021
         ADD     #71
         AND     MASK
         STA     LIST,X
         ADDR    S,X
         COMPR   X,T
         JLT     RANDOM
         LDB     #3              . the offset of the word to insert
INSERT   RMO     B,X
         LDA     LIST,X
         STA     KEY
SHIFT    LDA     LIST-3,X
         COMP    KEY
         JLT     PLACE
         STA     LIST,X
         SUBR    S,X
         J       SHIFT
PLACE    LDA     KEY
         STA     LIST,X
         ADDR    S,B
         COMPR   B,T
         JLT     INSERT
         +LDA    LIST+12000
         RSUB
BYTES    WORD    24000
MASK     WORD    1048575
KEY      RESW    1
         WORD    -1              . stops every shift
LIST     RESW    8000
