P START 0
 BEGIN
 AGAIN
 J AGAIN
 HALT . expect: ambiguous
 CALL NORM . expect: ambiguous
 SPARE . expect: ambiguous
 END BEGIN
. expect: says did you mean `J *`
