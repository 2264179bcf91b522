. Goes before each program: calls WORK, prints register A in hex, and halts.
BENCH    START   0
FIRST    JSUB    WORK
         RMO     A,S
         LDT     #6
         CLEAR   X
DIGIT    SHIFTL  S,4
         RMO     S,A
         AND     #15
         COMP    #10
         JLT     DECIM
         ADD     #7
DECIM    ADD     #48
         WD      SCREEN
         TIXR    T
         JLT     DIGIT
HALT     J       HALT
SCREEN   BYTE    X'01'
