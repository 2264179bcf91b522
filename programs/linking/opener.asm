. Links with put.so while it runs, and calls its PUT. If the file or the
. name is missing, it prints a question mark.
OPENER   START   0
FIRST    LDA     #FILE
         SVC     10            open: a handle in A, or CC is =
         JEQ     FAILED
         LDS     #NAME
         SVC     11            look up: an address in A, or CC is =
         JEQ     FAILED
         STA     PUT
         LDA     #C'y'
         JSUB    @PUT
         J       DONE
FAILED   LDA     #C'?'
         WD      #1
DONE     LDA     #10
         WD      #1
HALT     J       HALT
FILE     BYTE    C'put.so',0
NAME     BYTE    C'PUT',0
PUT      RESW    1
         END     FIRST
