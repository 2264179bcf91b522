. Copies its input in upper case.
UPPER    START   0
NEXT     RD      #0
         COMP    #0
         JEQ     DONE
         COMP    #C'a'
         JLT     PUT
         COMP    #C'z'
         JGT     PUT
         SUB     #32
PUT      WD      #1
         J       NEXT
DONE     RSUB
         END     NEXT
