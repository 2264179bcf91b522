P START 0
COPY MACRO &FROM,&TO=P
&K: SET 1
 IF (&K EQ 1)
 MEXIT IF (&K EQ 2) . expect: macro
 ELSE (&K EQ 2) . expect: macro
 ENDIF
 MEND
DATA MACRO
 USE CDATA . expect: ambiguous
 USE
 MEND
LOOP DATA
 COPY P P . expect: ambiguous
 COPY A.B . expect: ambiguous
 COPY P,#5 * 3   bytes in all . expect: ambiguous
 COPY P   a comment
 COPY P,P comment
 END
