. COPY, as arranged for a one-pass assembler: its data comes before its uses.
. The statements and line numbers are those of Fig. 2.18 in Leland L. Beck,
. System Software, 3rd edition. The comments are not the book's.
.
. It copies records from device F1 to device 05, and then writes EOF.
0    COPY     START   1000
1    EOF      BYTE    C'EOF'
2    THREE    WORD    3
3    ZERO     WORD    0
4    RETADR   RESW    1
5    LENGTH   RESW    1
6    BUFFER   RESB    4096
.
10   FIRST    STL     RETADR     . keep the way back to the caller
15   CLOOP    JSUB    RDREC      . fetch a record into BUFFER
20            LDA     LENGTH
25            COMP    ZERO
30            JEQ     ENDFIL     . an empty record ends the input
35            JSUB    WRREC
40            J       CLOOP
45   ENDFIL   LDA     EOF        . no more input: send the word EOF
50            STA     BUFFER
55            LDA     THREE
60            STA     LENGTH
65            JSUB    WRREC
70            LDL     RETADR
75            RSUB
.
. RDREC reads one record into BUFFER, and its length into LENGTH.
121  INPUT    BYTE    X'F1'      . the device that is read
122  MAXLEN   WORD    4096       . the longest record
125  RDREC    LDX     ZERO       . X counts the bytes read
130           LDA     ZERO
135  RLOOP    TD      INPUT      . wait until the device is ready
140           JEQ     RLOOP
145           RD      INPUT
150           COMP    ZERO
155           JEQ     EXIT       . a zero byte ends the record
160           STCH    BUFFER,X
165           TIX     MAXLEN
170           JLT     RLOOP
175  EXIT     STX     LENGTH
180           RSUB
.
. WRREC writes LENGTH bytes from BUFFER.
206  OUTPUT   BYTE    X'05'      . the device that is written
210  WRREC    LDX     ZERO       . X counts the bytes written
215  WLOOP    TD      OUTPUT
220           JEQ     WLOOP
225           LDCH    BUFFER,X
230           WD      OUTPUT
235           TIX     LENGTH
240           JLT     WLOOP
245           RSUB
255           END     FIRST
