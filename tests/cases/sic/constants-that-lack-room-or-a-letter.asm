P START 0
 WORD C'ABCD' . expect: value-range
 BYTE 'HELLO' . expect: bad-constant
 TWICE 1 . expect: unknown-operation
TWICE MACRO &A
 MEND
 END P
. expect: says defined above its first call
