P       START   0
M       MACRO   &A
        M       &A&A
        MEND
        M       x
