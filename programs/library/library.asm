. A small library. Each control section is one member, so a program gets
. only the routines that it uses. Call each with +JSUB. All keep B.
.
. Prints the zero-terminated string whose address is in A.
PUTS     START   0
         RMO     A,X
NEXT     CLEAR   A
         LDCH    0,X
         COMP    #0
         JEQ     DONE
         WD      #1
         TIXR    X
         J       NEXT
DONE     RSUB
.
. Prints A in decimal, with a sign if it is negative.
PUTN     CSECT
         EXTREF  PUTS
         RMO     A,T           T keeps the sign
         LDX     #8            the digits are laid down from the right
DIGIT    RMO     A,S
         DIV     #10
         STA     REST
         MUL     #10
         SUBR    A,S           the remainder has the number's sign
         STX     PLACE
         RMO     S,X
         LDCH    DIGITS+9,X
         LDX     PLACE
         STCH    TEXT,X
         LDA     #1
         SUBR    A,X
         LDA     REST
         COMP    #0
         JLT     DIGIT
         JGT     DIGIT
         COMPR   T,A
         JLT     MINUS
         TIXR    X
         J       PRINT
MINUS    LDCH    =C'-'
         STCH    TEXT,X
PRINT    LDA     #TEXT
         ADDR    X,A
        +J       PUTS
DIGITS   BYTE    C'9876543210123456789'
REST     RESW    1
PLACE    RESW    1
TEXT     RESB    9
         BYTE    0
.
. Reads a line into the T bytes at the address in A, as a zero-terminated
. string without its line end. Returns its length in A. The rest of a line
. that is too long is left unread.
GETS     CSECT
         RMO     A,S
         RMO     A,X
         ADDR    A,T
         LDA     #1
         SUBR    A,T           T is the place of the last byte
NEXT     COMPR   X,T
         JEQ     DONE
         CLEAR   A
         RD      #0
         COMP    #10
         JEQ     DONE
         COMP    #0
         JEQ     DONE
         STCH    0,X
         TIXR    T
         J       NEXT
DONE     CLEAR   A
         STCH    0,X
         RMO     X,A
         SUBR    S,A
         RSUB
.
. A stack of 1,000 words. PUSH takes A, and POP gives it back.
STACK    CSECT
         EXTDEF  PUSH,POP
PUSH     STA     @TOP
         LDA     TOP
         ADD     #3
         STA     TOP
         RSUB
POP      LDA     TOP
         SUB     #3
         STA     TOP
         LDA     @TOP
         RSUB
TOP      WORD    WORDS
WORDS    RESW    1000
         END
