.text
.macro m
        m
        m
.end_macro
        m
