# exit: 2
# errors: 2
# says: unknown name 'maccormack'; add the line: import fluids
# says: unknown name 'complex_exp'; add the line: import complex
grid x in 0..1 cells 8 periodic
field u
step { u = maccormack(u, 1); u = maccormack(u, 1) }
print complex_exp([0, 1])
integrate to 1 step 1
