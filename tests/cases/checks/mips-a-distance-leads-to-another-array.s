# expect: clean
.data
from: .word 1, 2
to: .word 0, 0
.text
main: la $t0, from
      la $t1, to
      sub $t2, $t1, $t0
      add $t3, $t0, $t2
      sw $zero, 4($t3)
      jr $ra
