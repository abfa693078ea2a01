# exit: 2
# errors: 4
# says: entries above the diagonal must be 0
integrator radau { a = [[5/12, -1/12], [3/4, 1/4]]; b = [3/4, 1/4] }
# says: both 'a_implicit' and 'b_implicit'
integrator half { a = [[0]]; b = [1]; a_implicit = [[1]] }
# says: a stage has one time
integrator skew { a = [[0]]; b = [1]; a_implicit = [[1]]; b_implicit = [1] }
# says: has only order 1
integrator mixed {
  a = [[0, 0], [1, 0]]; b = [1/2, 1/2]
  a_implicit = [[0, 0], [0, 1]]; b_implicit = [0, 1]
  order = 2
}
