P START 0
/* a note */
FIRST LDA #1 /* another */
/* then */ ADD #1 . expect: ambiguous
/* not now
 ADD #2 . expect: ambiguous
 * */
 END FIRST
