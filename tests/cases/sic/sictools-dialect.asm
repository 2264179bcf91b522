. flags: --dialect sictools
. expect: memory 64 032007 532007 4F0000 xx 050000 07
p START 100
 LDA =X'05'
 LDCH =BX'07'
 RSUB
 RESB 1
 END p
