W       START   0
        WEAK    PUT
PUT     RSUB
        END
