. PUT prints the character in A.
PLAIN    START   0
         EXTDEF  PUT
PUT      WD      #1
         RSUB
         END
