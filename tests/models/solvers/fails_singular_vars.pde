# exit: 3
# says: is singular
var a = 0
var b = 0
solve a, b { 0.1*a + 0.7*b = 1; 0.3*a + 2.1*b = 3 }
print a
