. Goes before each program: calls WORK, prints the low five hex digits of A, and halts.
. It divides, since the peers disagree about shifts.
BENCH    START   0
FIRST    JSUB    WORK
        +AND     #1048575
         RMO     A,S
        +LDT     #65536          . the value of the next digit
DIGIT    RMO     S,A
         DIVR    T,A
         AND     #15
         COMP    #10
         JLT     DECIM
         ADD     #7
DECIM    ADD     #48
         WD      SCREEN
         RMO     T,A
         DIV     #16
         RMO     A,T
         COMP    #0
         JGT     DIGIT
HALT     J       HALT
SCREEN   BYTE    X'01'
