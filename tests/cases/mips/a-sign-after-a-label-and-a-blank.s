.data
next: .word next -5 # expect: ambiguous
.word next, -5, next-5, next - 5
