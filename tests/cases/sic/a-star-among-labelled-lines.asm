. With a label on every other instruction, only END shows that `*` is not the usual mark.
P START 0
FIRST LDA #1
* CLEAR A . expect: ambiguous
DONE J DONE
 END FIRST
