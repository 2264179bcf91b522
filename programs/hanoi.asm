. The towers of Hanoi: recursion on a machine with no stack, by macros.
HANOI    START   0
DISCS    EQU     3
.
. Pushes a list of registers. X is the stack pointer.
PUSH     MACRO   &REGS
&I       SET     1
         WHILE   (&I LE %NITEMS(&REGS))
         ST&REGS[&I] STACK+3*(&I-1),X
&I       SET     &I+1
         ENDW
         LDA     #3*(&I-1)
         ADDR    A,X
         MEND
.
. Pops a list that was pushed in the same order. Both use A for their own ends.
POP      MACRO   &REGS
&I       SET     %NITEMS(&REGS)
         LDA     #3*&I
         SUBR    A,X
         WHILE   (&I GT 0)
         LD&REGS[&I] STACK+3*(&I-1),X
&I       SET     &I-1
         ENDW
         MEND
.
. Calls MOVE for one disc fewer, with peg &PEG changed for the third peg.
SMALLER  MACRO   &PEG
         PUSH    (B,S,T,L)
         LDA     #C'A'+C'B'+C'C'
         SUBR    S,A
         SUBR    T,A
         RMO     A,&PEG
         LDA     #1
         SUBR    A,B
         JSUB    MOVE
         POP     (B,S,T,L)
         MEND
.
SAY      MACRO   &CHAR=,&REG=
         IF      (&REG NE '')
         RMO     &REG,A
         ELSE
         LDA     #&CHAR
         ENDIF
         WD      #1
         MEND
.
FIRST    LDB     #DISCS
         LDS     #C'A'
         LDT     #C'C'
         CLEAR   X
.
. Moves B discs from peg S to peg T.
MOVE     CLEAR   A
         COMPR   B,A
         JEQ     DONE
         SMALLER T
         SAY     REG=S
         SAY     CHAR=C'>'
         SAY     REG=T
         SAY     CHAR=10
         SMALLER S
DONE     RSUB
STACK    RESW    4*DISCS
         END     FIRST
