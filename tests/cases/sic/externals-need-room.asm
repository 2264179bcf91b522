P START 0
 EXTREF FAR
 EXTREF TOOLONGNAME . expect: bad-external
 CLEAR A
 LDA FAR . expect: bad-external
 END P
