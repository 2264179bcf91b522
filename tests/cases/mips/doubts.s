main: sw $at, x # expect: scratch-register
SW $at, x # expect: scratch-register
swl $at, x # expect: scratch-register
usw $at, x # expect: scratch-register
.data
x: .byte 300 # expect: truncated
