. Prints what PUT makes of two letters. PUT is in another file.
MAIN     START   0
         EXTREF  PUT
FIRST    LDA     #C'o'
        +JSUB    PUT
         LDA     #C'k'
        +JSUB    PUT
         LDA     #10
         WD      #1
HALT     J       HALT
         END     FIRST
