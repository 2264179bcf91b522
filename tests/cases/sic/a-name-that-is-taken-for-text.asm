P START 0
 EXTDEF DEBUG P . expect: ambiguous
 WORD 7 MOD 2 . expect: ambiguous
SHOW MACRO &ON
 IF (&ON EQ 1) . expect: ambiguous
 ENDIF
 MEND
 SHOW F1
 SHOW DEBUG
DEBUG EQU 1
 END
