. Never notices the end of its input.
UPPER    START   0
NEXT     RD      #0
         COMP    #C'a'
         JLT     PUT
         COMP    #C'z'
         JGT     PUT
         SUB     #32
PUT      WD      #1
         J       NEXT
DONE     RSUB
         END     NEXT
