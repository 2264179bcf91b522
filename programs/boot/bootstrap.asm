. The bootstrap that `loadgo boot` runs from address 0.
.
. It reads pairs of hex digits from device F1 into memory from 80 on,
. skipping anything below '0', and at byte 04 jumps to 80.
BOOT     START   0
FIRST    LDX     #128          X is where the next byte goes
NEWBYT   LDS     #1            the 1 reaches bit 8 after two digits
DIGIT    TD      #241
         JEQ     DIGIT
         CLEAR   A
         RD      #241
         COMP    #4
         JEQ     LAUNCH
         COMP    #48
         JLT     DIGIT
         COMP    #65
         JLT     KEEP
         ADD     #9            'A' is 41 hex, so this makes its low half A
KEEP     AND     #15
         SHIFTL  S,4
         ADDR    A,S
         RMO     S,A
         COMP    #256
         JLT     DIGIT
         STCH    0,X
         TIXR    X
         J       NEWBYT
. Start the program as a loader would: registers clear, and L set so
. that returning ends the run.
LAUNCH   CLEAR   A
         CLEAR   X
         CLEAR   S
         LDL     EXIT
         J       128
EXIT     WORD    -1
         END     FIRST
