P START 0
 J #512 . expect: immediate-address
 END P
. expect: memory 0 3D0200
