.data
$str: .asciiz "ok"
.text
 puts $str
 j $end
 lw $a0, 4, ($zero)
$end: done
# expect: prints ok
