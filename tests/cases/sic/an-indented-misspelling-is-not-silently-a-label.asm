P START 0
 RSBU . expect: doubtful-label
 END P
