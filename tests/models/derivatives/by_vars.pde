var q = [2, 3]
var s = 0.5
let E = q.x^2*q.y + sin(s*q.y)
expect diff(E, q) == [12, 4 + 0.5*cos(1.5)] within 1e-14
expect diff(E, q.x) == 12
expect diff(E, q, 2) == [[6, 4], [4, -0.25*sin(1.5)]] within 1e-14
expect diff(diff(E, s), q.y) == cos(1.5) - 1.5*sin(1.5) within 1e-14
expect diff([q.x*q.y, q.y], q) == [[3, 2], [0, 1]]
expect diff(norm(q - [2, 3]), q) == [0, 0]
expect diff(if s > 1 then sqrt(-s) else s^3, s) == 0.75
