P START 1000
 COMP =C'A' . expect: literal-size
 LDCH =65 . expect: literal-size
 MULF =2 . expect: literal-size
 LDCH =C'AB'
 J 1000 . expect: decimal-address
 LDA 100
 LTORG
 ORG 5000 . expect: decimal-address
 END
