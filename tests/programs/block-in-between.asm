P       START   0
        J       L
        USE     D
        WORD    1
        USE
L       RSUB
        END     P
