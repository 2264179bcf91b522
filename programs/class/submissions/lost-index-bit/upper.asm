. Forgets that not every character is a letter.
UPPER    START   0
NEXT     RD      #0
         COMP    #0
         JEQ     DONE
         SUB     #32
PUT      WD      #1
         J       NEXT
DONE     RSUB
         END     NEXT
