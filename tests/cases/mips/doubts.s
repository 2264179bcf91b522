main: sw $at, x # expect: scratch-register
.data
x: .byte 300 # expect: truncated
