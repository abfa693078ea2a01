# The forms of names, numbers, strings and lines. Keywords that are not reserved serve as names.
# prints: θ = 2.50, {braces} "quoted"

param θ = 2.5; param step = .5; param cells = 4.
param within = 1e-12
let total = θ +
    step
      - cells
let choice = if total < 0
  then [1, 2,]
  else [3,
4]

expect total == -1 within within
expect choice[1] == 2
expect (1 + if step > 0 then 1 else 2) == 2
print "θ = {θ:.2f}, {{braces}} \"quoted\""
