main:   jal     put
        done
