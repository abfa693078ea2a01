# At one instant `at start` goes first, then the others in the order of the text, then `at end`.
var order = 0
at end: expect order == 1234235
every 1: order = 10*order + 2
when t % 1 == 0: order = 10*order + 3
at 0: order = 10*order + 4
at start: order = 10*order + 1
at 1: order = 10*order + 5
integrate to 1 step 0.25
