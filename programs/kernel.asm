. A tiny kernel. It gives two user programs a time slice each in turn,
. prints for them, and keeps each out of the other's memory and its own.
.
.   SVC 0   end the program
.   SVC 1   print the character in A
KERNEL   START   0
FIRST    LDA     #1            each 2,048-byte block gets its owner's key
         SSK     USER1
         LDA     #2
        +SSK     USER2
         J       RESUME
.
. The hardware's work areas: the kernel's SW and PC, and then room for the
. interrupted program's SW, PC and registers.
         ORG     KERNEL+0x100
         WORD    0x800000,CALL
CALLER   RESB    30
         ORG     KERNEL+0x130
         WORD    0x800000,KILL
         RESB    30
         ORG     KERNEL+0x160
         WORD    0x800000,TICK
SLICED   RESB    30
         ORG     KERNEL+0x300
.
CALL     LDA     CALLER        the call's number is in the saved SW
         AND     #255
         COMP    #1
         JLT     FINISH
         LDA     CALLER+6
         WD      #1
         LPS     CALLER
.
KILL     LDA     #C'!'         a program that faults is ended
         WD      #1
FINISH   LDX     RUNNER
         CLEAR   A
         STA     TABLE,X       an SW of zero marks a finished program
         J       SWITCH
.
TICK     CLEAR   S             save the program whose slice is over
         LDT     #30
SAVE     RMO     S,X
         LDA     SLICED,X
         LDX     RUNNER
         ADDR    S,X
         STA     TABLE,X
         LDA     #3
         ADDR    A,S
         COMPR   S,T
         JLT     SAVE
.
SWITCH   LDA     TABLE         stop when both have finished
         OR      TABLE+30
         COMP    #0
         JEQ     HALT
         LDA     #30
         SUB     RUNNER
         STA     RUNNER
RESUME   LDX     RUNNER
         LDA     TABLE,X
         COMP    #0
         JEQ     SWITCH
         STI     #1            a slice is 1,000 instructions
         LPS     TABLE,X
HALT     LDA     #10
         WD      #1
         J       *
.
. Each program's SW, PC, six registers and F. The SW says: user mode, its
. ID, and every class of interrupt allowed.
RUNNER   WORD    0             the offset of the running program's entry
TABLE    WORD    0x04F000,USER1,0,0,0,0,0,0,0,0
         WORD    0x08F000,USER2,0,0,0,0,0,0,0,0
.
. Prints six characters from &FIRST on, with a pause after each.
COUNT    MACRO   &FIRST
         LDS     #&FIRST
$NEXT    RMO     S,A
         SVC     1
         CLEAR   X
$PAUSE   TIX     #250
         JLT     $PAUSE
         ADD     #1
         RMO     A,S
         COMP    #&FIRST+6
         JLT     $NEXT
         MEND
.
         ORG     KERNEL+0x800
USER1    COUNT   C'a'
         SVC     0
.
         ORG     KERNEL+0x1000
USER2    COUNT   C'1'
        +STA     TABLE         not its memory: the kernel ends it
         END     FIRST
