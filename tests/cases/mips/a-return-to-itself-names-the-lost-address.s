main:  jal outer
       jr $ra
outer: jal inner
       jr $ra # expect: fault lost-return
inner: jr $ra
# expect: says the return address 00400004 is lost
