. Prints a greeting. Its data comes last, so each use of it is a forward reference.
HELLO    START   0
FIRST    CLEAR   X
         LDT     #LENGTH
NEXT     LDCH    TEXT,X
         WD      OUTPUT
         TIXR    T
         JLT     NEXT
         RSUB
OUTPUT   BYTE    X'01'
TEXT     BYTE    C'Hello, world'
         BYTE    X'0A'
LENGTH   EQU     *-TEXT
         END     FIRST
