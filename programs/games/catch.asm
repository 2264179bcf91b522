. Catch the falling drops. A and D move the bucket, and Q ends the game. So do three misses.
.
. Graphical screen: 24 x 24. Keyboard at 0xC000. Speed: 200 kHz.

CATCH    START   0
FIRST    CLEAR   X
         LDT     #SIDE*SIDE
         LDA     #SKY
FILL    +STCH    SCREEN,X
         TIXR    T
         JLT     FILL
. The game moves on once in SLOW frames. Keys are read in every frame.
FRAME    JSUB    WAIT
         LDB     #0
         JSUB    DRAW
         JSUB    KEYS
         LDA     TICK
         ADD     #1
         STA     TICK
         COMP    SLOW
         JLT     SHOW
         CLEAR   A
         STA     TICK
         LDA     DROPY
         ADD     #1
         STA     DROPY
         COMP    #SIDE-1
         JLT     SHOW
. The drop has reached the last row. It is caught if it is over the bucket.
         LDA     DROPX
         SUB     BUCKET
         COMP    #0
         JLT     MISS
         COMP    #WIDE-1
         JGT     MISS
         LDA     SCORE
         ADD     #1
         STA     SCORE
         LDA     SLOW
         COMP    #3
         JEQ     AGAIN
         SUB     #1
         STA     SLOW
         J       AGAIN
MISS     LDA     LIVES
         SUB     #1
         STA     LIVES
. The next column comes from a linear congruential generator.
AGAIN    LDA     SEED
         MUL     #109
         ADD     #89
         AND     #1023
         STA     SEED
         MUL     #SIDE
         SHIFTR  A,10
         STA     DROPX
         LDA     #1
         STA     DROPY
SHOW     LDB     #1
         JSUB    DRAW
         LDA     LIVES
         COMP    #0
         JGT     FRAME
. Leaves the last picture on the screen, and prints the last two digits of the score.
OVER     LDB     #1
         JSUB    DRAW
         CLEAR   X
LETTER   LDCH    TEXT,X
         WD      #1
         TIX     #LENGTH
         JLT     LETTER
         LDA     SCORE
         DIV     #10
         RMO     A,S
         ADD     #48
         WD      #1
         LDA     #10
         MULR    A,S
         LDA     SCORE
         SUBR    S,A
         ADD     #48
         WD      #1
         LDA     #10
         WD      #1
HALT     J       HALT

. Waits for the end of a frame, which sets the byte after the last pixel.
WAIT     CLEAR   A
        +LDCH    VSYNC
         COMP    #0
         JEQ     WAIT
         CLEAR   A
        +STCH    VSYNC
         RSUB

. Takes a key, and clears the key byte for the next one.
KEYS     CLEAR   A
        +LDCH    KEYBRD
         COMP    #0
         JEQ     BACK
         RMO     A,S
         CLEAR   A
        +STCH    KEYBRD
         RMO     S,A
         COMP    #81                Q
         JEQ     OVER
         COMP    #65                A
         JEQ     LEFT
         COMP    #68                D
         JEQ     RIGHT
BACK     RSUB
LEFT     LDA     BUCKET
         COMP    #0
         JEQ     BACK
         SUB     #2
         STA     BUCKET
         RSUB
RIGHT    LDA     BUCKET
         COMP    #SIDE-WIDE
         JEQ     BACK
         ADD     #2
         STA     BUCKET
         RSUB

. Draws the lives, the bucket and the drop if B is 1, and wipes them out if B is 0.
DRAW     RMO     B,X
         LDCH    HEARTS,X
         CLEAR   X
         LDT     LIVES
         COMPR   X,T
         JEQ     PAIL
HEART   +STCH    SCREEN,X
         TIXR    T
         JLT     HEART
PAIL     LDA     BUCKET
         ADD     #WIDE
         RMO     A,T
         RMO     B,X
         LDCH    PAILS,X
         LDX     BUCKET
RIM     +STCH    SCREEN+SIDE*(SIDE-1),X
         TIXR    T
         JLT     RIM
         LDA     DROPY
         MUL     #SIDE
         ADD     DROPX
         RMO     A,T
         RMO     B,X
         LDCH    DROPS,X
         RMO     T,X
        +STCH    SCREEN,X
         RSUB

. A pixel is iirrggbb. Each thing has the colour that wipes it out, and then its own.
SKY      EQU     0x41
HEARTS   BYTE    SKY,0xF0
PAILS    BYTE    SKY,0xF8
DROPS    BYTE    SKY,0xDF

SIDE     EQU     24
WIDE     EQU     6
SCREEN   EQU     0xA000
VSYNC    EQU     SCREEN+SIDE*SIDE
KEYBRD   EQU     0xC000
BUCKET   WORD    8
DROPX    WORD    11
DROPY    WORD    1
SEED     WORD    7
TICK     WORD    0
SLOW     WORD    10
LIVES    WORD    3
SCORE    WORD    0
TEXT     BYTE    C'Drops caught: '
LENGTH   EQU     *-TEXT
         END     FIRST
