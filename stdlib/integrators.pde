# Time integrators. Every model has these without an import.
# The compiler checks each method against the order that it states.

# ---- Runge-Kutta, at a given or a stable step ----

integrator euler { a = [[0]]; b = [1]; order = 1 }

integrator midpoint { a = [[0, 0], [1/2, 0]]; b = [0, 1]; order = 2 }

# Shu and Osher (1988). It keeps any bound that a step of Euler's keeps, which suits shocks.
integrator ssprk3 {
  a = [[0,   0,   0],
       [1,   0,   0],
       [1/4, 1/4, 0]]
  b = [1/6, 1/6, 2/3]
  order = 3
}

# Kutta (1901): the classical method.
integrator rk4 {
  a = [[0,   0,   0, 0],
       [1/2, 0,   0, 0],
       [0,   1/2, 0, 0],
       [0,   0,   1, 0]]
  b = [1/6, 1/3, 1/3, 1/6]
  order = 4
}

# ---- Runge-Kutta pairs, which adapt their steps ----

# The trapezoidal rule with Euler's step as its predictor and its estimate.
integrator heun { a = [[0, 0], [1, 0]]; b = [1/2, 1/2]; b_hat = [1, 0]; order = 2 }

# Bogacki and Shampine (1989).
integrator bs3 {
  a = [[0,   0,   0,   0],
       [1/2, 0,   0,   0],
       [0,   3/4, 0,   0],
       [2/9, 1/3, 4/9, 0]]
  b = [2/9, 1/3, 4/9, 0]
  b_hat = [7/24, 1/4, 1/3, 1/8]
  order = 3
}

# Dormand and Prince (1980).
integrator dopri5 {
  a = [[0,          0,           0,          0,        0,           0,     0],
       [1/5,        0,           0,          0,        0,           0,     0],
       [3/40,       9/40,        0,          0,        0,           0,     0],
       [44/45,      -56/15,      32/9,       0,        0,           0,     0],
       [19372/6561, -25360/2187, 64448/6561, -212/729, 0,           0,     0],
       [9017/3168,  -355/33,     46732/5247, 49/176,   -5103/18656, 0,     0],
       [35/384,     0,           500/1113,   125/192,  -2187/6784,  11/84, 0]]
  b = [35/384, 0, 500/1113, 125/192, -2187/6784, 11/84, 0]
  b_hat = [5179/57600, 0, 7571/16695, 393/640, -92097/339200, 187/2100, 1/40]
  order = 5
}

# ---- Symplectic, for dtt equations: a kick changes the velocity, and a drift the position ----

integrator symplectic_euler { kick = [1]; drift = [1]; order = 1 }

integrator verlet { kick = [1/2, 1/2]; drift = [1, 0]; order = 2 }

integrator leapfrog { kick = [1/2, 1/2]; drift = [1, 0]; order = 2 }

# Yoshida (1990): three steps of Verlet's, the middle one backward.
let _outer = 1/(2 - cbrt(2))
let _inner = 1 - 2*_outer
integrator yoshida4 {
  kick = [0, _outer, _inner, _outer]
  drift = [_outer/2, (_outer + _inner)/2, (_outer + _inner)/2, _outer/2]
  order = 4
}
