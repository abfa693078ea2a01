# Time integrators. Every model has these without an import.
# The compiler checks each method against the order that it states.

# ---- Runge-Kutta, at a given or a stable step ----

# One step along the slope at the start.
integrator euler { a = [[0]]; b = [1]; order = 1 }

# One step along the slope at the middle.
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

# ---- Implicit: each stage with an entry on the diagonal is solved for ----

# One step along the slope at the end. It damps everything, which suits getting to a steady state.
integrator backward_euler { a = [[1]]; b = [1]; order = 1 }

# The trapezoidal rule. It damps nothing, so the stiffest modes ring.
integrator crank_nicolson { a = [[0, 0], [1/2, 1/2]]; b = [1/2, 1/2]; order = 2 }

let _d = 1 - sqrt(2)/2
let _w = sqrt(2)/4

# Bank and others (1985), with the estimate of Hosea and Shampine (1996).
integrator trbdf2 {
  a = [[0,  0,  0],
       [_d, _d, 0],
       [_w, _w, _d]]
  b = [_w, _w, _d]
  b_hat = [(1 - _w)/3, (3*_w + 1)/3, _d/3]
  order = 2
}

let _ark_b = [82889/524892, 0, 15625/83664, 69875/102672, -2260/8211, 1/4]
let _ark_b_hat = [4586570599/29645900160, 0, 178811875/945068544, 814220225/1159782912, -3700637/11593932, 61727/225920]
let _ark_a = [[0,                        0,                   0,                   0,               0,   0],
              [1/4,                      1/4,                 0,                   0,               0,   0],
              [8611/62500,               -1743/31250,         1/4,                 0,               0,   0],
              [5012029/34652500,         -654441/2922500,     174375/388108,       1/4,             0,   0],
              [15267082809/155376265600, -71443401/120774400, 730878875/902184768, 2285395/8070912, 1/4, 0],
              _ark_b]

# Kennedy and Carpenter (2003): the implicit half of their ARK4(3)6L[2]SA.
integrator esdirk4 { a = _ark_a; b = _ark_b; b_hat = _ark_b_hat; order = 4 }

# ---- IMEX: the terms that are marked implicit(...) take the implicit tableau ----

# Euler's step backward for the implicit terms, and forward for the rest.
integrator imex_euler {
  a = [[0, 0], [1, 0]]; b = [1, 0]
  a_implicit = [[0, 0], [0, 1]]; b_implicit = [0, 1]
  order = 1
}

let _delta = 1 - 1/(2*_d)

# Ascher, Ruuth and Spiteri (1997), their method (2, 2, 2).
integrator imex2 {
  a = [[0, 0, 0], [_d, 0, 0], [_delta, 1 - _delta, 0]]; b = [_delta, 1 - _delta, 0]
  a_implicit = [[0, 0, 0], [0, _d, 0], [0, 1 - _d, _d]]; b_implicit = [0, 1 - _d, _d]
  order = 2
}

# Both halves of ARK4(3)6L[2]SA.
integrator imex4 {
  a = [[0, 0, 0, 0, 0, 0],
       [1/2, 0, 0, 0, 0, 0],
       [13861/62500, 6889/62500, 0, 0, 0, 0],
       [-116923316275/2393684061468, -2731218467317/15368042101831, 9408046702089/11113171139209, 0, 0, 0],
       [-451086348788/2902428689909, -2682348792572/7519795681897, 12662868775082/11960479115383,
        3355817975965/11060851509271, 0, 0],
       [647845179188/3216320057751, 73281519250/8382639484533, 552539513391/3454668386233,
        3354512671639/8306763924573, 4040/17871, 0]]
  b = _ark_b; b_hat = _ark_b_hat
  a_implicit = _ark_a; b_implicit = _ark_b
  order = 4
}

# ---- Symplectic, for dtt equations: a kick changes the velocity, and a drift the position ----

# A whole kick, and then a whole drift.
integrator symplectic_euler { kick = [1]; drift = [1]; order = 1 }

# Half a kick, a drift, and half a kick.
integrator verlet { kick = [1/2, 1/2]; drift = [1, 0]; order = 2 }

# Another name for verlet.
integrator leapfrog { kick = [1/2, 1/2]; drift = [1, 0]; order = 2 }

let _outer = 1/(2 - cbrt(2))
let _inner = 1 - 2*_outer

# Yoshida (1990): three steps of Verlet's, the middle one backward.
integrator yoshida4 {
  kick = [0, _outer, _inner, _outer]
  drift = [_outer/2, (_outer + _inner)/2, (_outer + _inner)/2, _outer/2]
  order = 4
}
