# Each particle has a noise of its own, and diffuses with the variance t.
particles dust count 20000
field q on dust
dt(q) = noise()
integrate to 2 step 0.1
expect mean(q^2) == 2 within 0.1
