. expect: memory 0 500005 4869 05
P START 0
 LDCH =X'05'
 BYTE C‘Hi’ . expect: pasted
 LTORG
* =X'05' . expect: pasted
 END P
