. Uses every kind of name that the X records describe. It prints AB.
MAIN     START   0
         EXTDEF  SIZE
         EXTREF  MAYBE,HELPER
         WEAK    SHOW,MAYBE
SIZE     EQU     6
SPACE    COMMON  SIZE
FIRST   +LDA     #MAYBE+65
        +STA     SPACE
        +JSUB    SHOW
        +J       HELPER
SHOW     WD      #1
         RSUB
HELPER   CSECT
         EXTREF  SPACE,SIZE
        +LDA     SPACE
        +ADD     #SIZE-5
         WD      #1
HALT     J       HALT
         END     FIRST
