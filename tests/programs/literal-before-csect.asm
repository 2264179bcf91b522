P       START   0
        LDA     =5
Q       CSECT
        RSUB
        END     P
