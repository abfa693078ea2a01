# exit: 2
# errors: 6

# says: must add up to 1, but the sum is 0.75
integrator short { a = [[0, 0], [1, 0]]; b = [1/2, 1/4] }
# says: a condition of order 2 gives 0 in place of 0.5
integrator boastful { a = [[0]]; b = [1]; order = 2 }
# says: but row 1 of 'a' adds up to 0.5
integrator mistimed { a = [[0, 0], [1/2, 0]]; b = [0, 1]; c = [0, 1] }
# says: the kicks and the drifts each
integrator lopsided { kick = [1]; drift = [1/2] }
# says: either 'a' and 'b', or 'kick' and 'drift'
integrator half { b = [1] }

# Two weights of the classical method have changed places.
# says: warning: this method has only order 1
integrator swapped {
  a = [[0, 0, 0, 0], [1/2, 0, 0, 0], [0, 1/2, 0, 0], [0, 0, 1, 0]]
  b = [1/6, 1/3, 1/6, 1/3]
}

var q = 1
dt(q) = -q
# says: 'tolerance' has no effect here
integrate to 1 with rk4(tolerance = 1e-3)
