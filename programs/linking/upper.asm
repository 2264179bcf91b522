. An interposer for --preload. Its PUT makes the letter upper case, and
. hands it to the PUT that would otherwise have been called.
UPPER    START   0
         EXTDEF  PUT
REAL     EXTNEXT PUT
PUT      SUB     #32
        +J       REAL
         END
