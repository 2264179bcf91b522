P       START   0
        J       NOWHERE
        END     P
