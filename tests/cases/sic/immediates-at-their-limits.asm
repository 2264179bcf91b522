. expect: memory 0 010FF9 010FFF
P START 0
 LDA #-7 . expect: negative-immediate
 LDA #4095
 END P
