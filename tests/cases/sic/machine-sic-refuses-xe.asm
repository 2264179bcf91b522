. flags: --machine sic
P START 0
 LDA #1 . expect: needs-xe
 CLEAR X . expect: needs-xe
 END P
