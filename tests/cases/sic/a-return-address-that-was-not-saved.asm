P START 0
 JSUB OUTER
 RSUB
OUTER JSUB INNER
 RSUB
INNER RSUB
 END P
. expect: says RSUB that returns to itself
