# After a colon comes one statement, on that line.
# exit: 2
# errors: 7

# says: put several in braces
at start: print 1; print 2

at end: print 1
  print 2

# says: for a block, write braces
every 1:
  print 1
  print 2

# says: takes braces, not ':'
step { if t > 1: stop }

# says: takes no ':' before it
step: { stop }

# says: '{' goes at the end of the line before
when t > 1
{
  stop
}

# says: 'then' chooses a value
step { if t > 1 then k = 1 }
