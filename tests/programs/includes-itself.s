.text
.include "includes-itself.s"
