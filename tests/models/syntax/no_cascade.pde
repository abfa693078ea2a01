# One mistake gives one error: neither the brace that it leaves over nor the name that it loses is another.
# exit: 2
# errors: 2
# says: 'step' needs its statements
# says: a product is written 2*pi
# never says: closes nothing

param omega = 2 pi
print omega
step
  print t
}
