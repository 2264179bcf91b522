. expect: memory 0 B811 B460 AC12
P START 0
LINK EQU 2
 TIXR X,X . expect: extra-operand
 CLEAR F . expect: special-register
 RMO 1,LINK
 END P
