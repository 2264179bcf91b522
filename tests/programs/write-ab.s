# Opens the file `kept` with the flags FLAGS, writes two letters to it, and prepares to exit.
        .data
name:   .asciiz "kept"
text:   .ascii "ab"
        .text
main:   la $a0, name
        li $a1, FLAGS
        li $v0, 13
        syscall
        move $a0, $v0
        la $a1, text
        li $a2, 2
        li $v0, 15
        syscall
        li $v0, 10
