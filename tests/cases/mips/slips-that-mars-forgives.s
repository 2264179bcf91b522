# expect: prints aqb
 .globls main # expect: skipped-directive
 .section .mdebug.abi32
 .previous
 .data
$a: .asciiz "a\qb
# expect: line 6 open-string
 .text
main: la $a0, $a+0xffff8000
 addi $a0, $a0, 0x8000
 li $v0, 4
 syscall
 jr $ra
