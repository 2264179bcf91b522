P START 0
TWO MACRO &A,&B
 LDA &A.BUF . expect: ambiguous
 MEND
 TWO P
 TWO A=1,A=2 . expect: macro
*      ADD #1 . expect: ambiguous
       RSUB
 END
