# exit: 2
# errors: 7
def f(a, b = 2) = a*b
def forever(a) = forever(a)
def branching(a) { if a > 0 { return 1 } else { return 2 } }
def reset(a) { a = 0 }

# says: 'f' lacks its argument 'a'
print f()
# says: 'f' has no parameter 'c'
print f(1, c = 2)
# says: 'forever' calls itself
print forever(1)
# says: write return if c then a else b
print branching(1)
# says: is a procedure and gives no value
print reset(1)
# says: an argument that is not a field or a var
# says: in this call of 'reset'
at start: reset(1)
# says: is not used
at start: f(1)
