# Mistakes in strings and their formats.
# exit: 2
# errors: 10

# says: this string is never closed
print "open

step { print "open }

# says: for a brace write '{{'
print "a {t"

# says: for a brace, write '}}'
print "a }"

# says: expected a value between the braces
print "{}"

# says: expected a value after '+'
print "{t +}"

# says: one of e, f, g and d
print "{t:.3}"

# says: at most 99
print "{t:.100f}"

# says: takes no precision
print "{t:.2d}"

# says: for a backslash, write two
print "C:\data"
