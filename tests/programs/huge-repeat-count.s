.data
.word 1:2000000000
