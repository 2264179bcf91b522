P START 0
ONE MACRO &CH
 IF (&LETTER EQ '') . expect: doubtful-variable
 ENDIF
 MEND
TWO MACRO &CH
 IF (CH EQ '') . expect: ambiguous
 ENDIF
 MEND
 ONE
 TWO
 END
