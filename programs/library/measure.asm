. Reads a line, and prints it with its length. It needs the library.
MEASUR   START   0
         EXTREF  GETS,PUTS,PUTN
FIRST    STL     RETURN
         LDA     #LINE
         LDT     #80
        +JSUB    GETS
         STA     LENGTH
         LDA     #LINE
        +JSUB    PUTS
         LDA     #32
         WD      #1
         LDA     LENGTH
        +JSUB    PUTN
         LDA     #10
         WD      #1
         J       @RETURN
RETURN   RESW    1
LENGTH   RESW    1
LINE     RESB    80
         END     FIRST
