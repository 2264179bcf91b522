# The other half of a.s.
.data
a3:  .word 0
.text
proc5: lw  $t6, a1
       sub $t2, $t0, $s4
       jr  $ra
