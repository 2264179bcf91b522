P        START   0
PUT      MACRO   &CHAR,&END
         MEND
FIRST    LDA     #1          ADD ONE
         PUT     1           WITH A COMMENT
         PUT                 JUST A COMMENT . expect: ambiguous
         PUT     1,          JUST A COMMENT . expect: ambiguous
         USE     DATA        WITH A COMMENT
         USE                 GO BACK . expect: ambiguous
         USE RESUME THE DEFAULT BLOCK . expect: ambiguous
         LDA     #1          WD #1 . expect: ambiguous
         RESB    4 K . expect: ambiguous
         END     FIRST
