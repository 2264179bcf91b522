. flags: --dialect sictools
. expect: prints A5
p START 0
 LDA #k
 J end
 LDA #66
end
 WD #1
 LDA #n
 ADD #48
 WD #1
 J add
add
. A comment may come between.
 J h
h J h
k
 EQU 65
none BYTE C''
a RESW 5
e EQU *
n EQU e/3 - a/3
 END p
