P START 0
 BEGIN
 AGAIN
 J AGAIN
 HALT . expect: doubtful-label
 CALL NORM . expect: doubtful-label
 END BEGIN
. expect: says write `J *`
