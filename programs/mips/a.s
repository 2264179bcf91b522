# With b.s, the classic example of separate assembly. Each file uses a label
# of the other, and neither exports anything.
.data
a1:  .word 15
a2:  .word -2
.text
__start: la  $t0, a1
         add $t1, $t0, $s3
         jal proc5
         done
