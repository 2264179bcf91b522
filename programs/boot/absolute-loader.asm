. The second stage of `loadgo boot`: an absolute loader.
.
. It reads H, T and E records from device F1. Text records are placed in
. the order read, so a one-pass assembler's fix-ups need no special care.
. Every address here is PC-relative, so it runs wherever it is put.
ABSLDR   START   0
RECORD   JSUB    GETC
         COMP    #84           'T'
         JEQ     TEXT
         COMP    #69           'E'
         JEQ     LAST
SKIP     COMP    #10           pass over the rest of the line
         JEQ     RECORD
         JSUB    GETC
         J       SKIP
.
TEXT     LDB     #6
         JSUB    NUMBER
         RMO     S,X           X is where the next byte goes
         LDB     #2
         JSUB    NUMBER
         RMO     X,T
         ADDR    S,T           T is where the record ends
BYTES    COMPR   X,T
         JEQ     RECORD
         LDB     #2
         JSUB    NUMBER
         RMO     S,A
         STCH    0,X
         TIXR    T
         J       BYTES
.
LAST     LDB     #6
         JSUB    NUMBER
         STS     ENTRY
         JSUB    GETC          the line end; the user's input follows it
         CLEAR   A
         CLEAR   X
         CLEAR   B
         CLEAR   S
         CLEAR   T
         LDL     EXIT
         J       @ENTRY
.
. Reads B hex digits into S.
NUMBER   STL     RETURN
         CLEAR   S
DIGIT    JSUB    GETC
         COMP    #65
         JLT     KEEP
         ADD     #9
KEEP     AND     #15
         SHIFTL  S,4
         ADDR    A,S
         LDA     #1
         SUBR    A,B
         COMPR   B,A
         JLT     @RETURN
         J       DIGIT
.
. Reads one character into A.
GETC     TD      #241
         JEQ     GETC
         CLEAR   A
         RD      #241
         RSUB
.
ENTRY    WORD    0
RETURN   WORD    0
EXIT     WORD    -1
         END     RECORD
