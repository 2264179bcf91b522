P START 0
 LDA B – the total, which is a comment
 LDA B (X) = 0 here
 LDA B .x
 LDA B ，X . expect: pasted
 LDA B.X . expect: doubtful-comment
 LDA B (X) . expect: doubtful-comment
A RESB 9
B EQU *
N EQU B – A size . expect: pasted
M EQU N × 3 . expect: pasted
 END P
. expect: says `–` only looks like `-`
