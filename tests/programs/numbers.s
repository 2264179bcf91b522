li.d $f12, 1.5
li $t0, -2
done
