particles dust count 10
links triples on dust joining index, index + 1, index + 2 where index < 8
links nothing on dust joining index, index + 1 where index < 0
field m on dust = index
field middle on triples = b.m
param c = 3
expect middle == index + 1
expect sum(c.m - a.m + 0*middle) == 16
expect sum(p.m for p in dust where p.index % 2 == 1) == 25
expect mean(p.m for p in dust where p.m > 5) == 7.5
expect max(k*e.c.index for e in triples for k in 1..c) == 27
expect min([e.a.m, -e.b.m] for e in triples) == [0, -8]
expect sum(1 for e in nothing) == 0 and count(nothing) == 0
expect sum(sum(1 for e in incident(nothing))) == 0
expect max(mean(e.middle for e in incident(triples))) == 8
expect mean(m) == 4.5

field n on dust = index
field first on triples
at start {
  let before = n
  n = 2*n where index < 5
  first = a.before + a.n
  expect first == if index < 5 then 3*index else 2*index
}
