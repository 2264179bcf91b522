P START 0
GET MACRO &FROM
 LDA &FROM  P is the default . expect: ambiguous
 MEND
 GET
NEXT;  ADD #1 . expect: ambiguous
MSG.A WORD 65 . expect: ambiguous
 LDA P.1 . expect: ambiguous
 LDA #65	L2	ADD	#1 . expect: ambiguous
 LDA #65	ADD	#1	next letter . expect: ambiguous
 LDA #65	RSUB . expect: ambiguous
 LDA #65	TIX SETS THE CONDITION
 LDA #65	THEN ADD ONE
 BYTE X'F1' F2 . expect: ambiguous
      66 . expect: ambiguous
 END
