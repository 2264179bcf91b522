P START 0
&N SET 0
COUNT MACRO
&N SET &N+1 . expect: ambiguous
 MEND
EITHER MACRO &A
 IF (&A EQ X'0A' OR 2) . expect: ambiguous
 ENDIF
 MEND
BETWEEN MACRO &A
 IF (1 LT &A LT 5) . expect: ambiguous
 ENDIF
 MEND
 COUNT
&N SET 5
 COUNT with a comment
 COUNT
 EITHER 3
 BETWEEN 9
&N SET 0
 COUNT #66 . expect: ambiguous
 END
