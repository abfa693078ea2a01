# exit: 2
# errors: 1
# says: to leave points out
print max(u where x > 0.5)
