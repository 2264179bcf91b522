P START 0
 STCH =C'A'
 RSUB
 END
. expect: memory 6 41
