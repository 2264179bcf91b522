. A wrapper for --wrap PUT=DOT. It prints a dot before each character. Its
. own use of PUT still reaches the real routine.
DOTTED   START   0
         EXTDEF  DOT
         EXTREF  PUT
DOT      RMO     A,S
         LDA     #C'.'
         WD      #1
         RMO     S,A
        +J       PUT
         END
