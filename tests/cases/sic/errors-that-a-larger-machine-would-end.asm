. expect: says assembles with `--machine xe`
P START 0
 RSUB
GAP RESB 40000 . expect: too-large
 END P
