. Another PUT, which prints the character in A twice.
TWICE    START   0
         EXTDEF  PUT
PUT      WD      #1
         WD      #1
         RSUB
         END
