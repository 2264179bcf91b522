. COPY for the standard SIC machine. Its records are those of Fig. 3.1.
. The statements are those of Fig. 2.1 in Leland L. Beck, System Software,
. 3rd edition. The comments are not the book's.
.
. It copies records from device F1 to device 05, and then writes EOF.
COPY     START   1000
FIRST    STL     RETADR     . keep the way back to the caller
CLOOP    JSUB    RDREC      . fetch a record into BUFFER
         LDA     LENGTH
         COMP    ZERO
         JEQ     ENDFIL     . an empty record ends the input
         JSUB    WRREC
         J       CLOOP
ENDFIL   LDA     EOF        . no more input: send the word EOF
         STA     BUFFER
         LDA     THREE
         STA     LENGTH
         JSUB    WRREC
         LDL     RETADR
         RSUB
EOF      BYTE    C'EOF'
THREE    WORD    3
ZERO     WORD    0
RETADR   RESW    1
LENGTH   RESW    1
BUFFER   RESB    4096
.
. RDREC reads one record into BUFFER, and its length into LENGTH.
RDREC    LDX     ZERO       . X counts the bytes read
         LDA     ZERO
RLOOP    TD      INPUT      . wait until the device is ready
         JEQ     RLOOP
         RD      INPUT
         COMP    ZERO
         JEQ     EXIT       . a zero byte ends the record
         STCH    BUFFER,X
         TIX     MAXLEN
         JLT     RLOOP
EXIT     STX     LENGTH
         RSUB
INPUT    BYTE    X'F1'      . the device that is read
MAXLEN   WORD    4096       . the longest record
.
. WRREC writes LENGTH bytes from BUFFER.
WRREC    LDX     ZERO       . X counts the bytes written
WLOOP    TD      OUTPUT
         JEQ     WLOOP
         LDCH    BUFFER,X
         WD      OUTPUT
         TIX     LENGTH
         JLT     WLOOP
         RSUB
OUTPUT   BYTE    X'05'      . the device that is written
         END     FIRST
