. Prints the byte after the one that it reads. If it starts at GO, it prints the same byte.
P       START   80
        LDX     #1
GO      RD      #241
        ADDR    X,A
        WD      #1
        RSUB
        END     P
