main: jal outer
      li $v0, 10
      syscall
outer: jal inner # expect: check lost-return
      nop
      jr $ra
inner: jr $ra
