P       START   0
        USE     B
        +J      P
        END     P
