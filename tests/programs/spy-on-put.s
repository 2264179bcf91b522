# Prints a star, and then goes on to the put that this one hides.
.globl put
.next real, put
put:    putc    '*'
        j       real
