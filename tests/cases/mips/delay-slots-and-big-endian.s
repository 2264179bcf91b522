# flags: --delay-slots --big-endian
# expect: prints ab
.data
w: .word 0x61000062
.text
main: lbu $t0, w
 b on
 move $a0, $t0
 li $a0, '?'
on: beql $zero, $t0, main
 li $a0, '?'
 putc $a0
 putc w+3
 done
