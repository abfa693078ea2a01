# Paints, from formulas, the pictures that image_operators.pde and poisson_editing.pde read.
# To paint them anew: courant run paint_inputs.pde --out .
# test: skip
grid x in 0..360 cells 360, y in 0..240 cells 240

def mix(a, b, share) = a + (b - a)*clamp(share, 0, 1)
# Lays a colour over the back where `depth`, in pixels, is positive.
def over(back, colour, depth) = mix(back, colour, depth + 0.5)

# ---- A lake at dusk ----
let shore = 64
let height = abs(y - shore) + (if y < shore then 1.5*sin(260/sqrt(shore + 6 - y) + sin(x/25)) else 0)
let glow = exp(-((x - 90)/110)^2 - ((height - 30)/45)^2)
let sky = mix(mix([0.85, 0.45, 0.3], [0.4, 0.2, 0.38], height/95), [0.06, 0.07, 0.22], (height - 70)/110)
          + glow*[0.15, 0.3, 0.12]
def ridge(seed) = sum((0.6 - abs(sin(x/60*1.9^k + seed*(k + 1))))/2.1^k for k in 0..4)
let far = over(sky, mix([0.62, 0.34, 0.38], [0.36, 0.2, 0.35], height/50), 34 + 20*ridge(1.3) - height)
let near = over(far, mix([0.24, 0.14, 0.26], [0.12, 0.08, 0.2], height/25), 4 + x/22 + 12*ridge(4) - height)
let lake = if y < shore then 0.75*near + [0, 0.02, 0.05] else near
draw lake to "lake.png" with image, rgb

# ---- A ringed planet in a green sky, and a rough outline of it ----
let p = [[cos(0.35), sin(0.35)], [-sin(0.35), cos(0.35)]]*(position - [235, 174])
let ball = [p.x/34, p.y/34, sqrt(max(0, 1 - dot(p, p)/34^2))]
let lit = (0.12 + 0.88*max(0, dot(ball, [-0.7, -0.2, 0.68])))*(0.9 + 0.1*sin(11*(ball.y + 0.2*ball.z)))
let space = [0.02, 0.2, 0.16] + y/240*[0, 0.1, 0.12]
let orbit = norm([p.x, p.y/0.26])
let rings = clamp(min(orbit - 44, 78 - orbit, abs(orbit - 65) - 1)/3, 0, 1)*(p.y < 0 or norm(p) > 34)
let planet = space + mix(over([0, 0, 0], lit*[0.8, 0.68, 0.45], 34 - norm(p)),
                         (0.9 + 0.1*sin(orbit/1.5))*[0.6, 0.52, 0.4], rings)
draw planet to "planet.png" with image, rgb
draw norm([p.x/94, p.y/50]) < 1 + 0.05*sin(5*atan2(p.y, p.x)) to "planet_mask.png" with gray(range = 0..1), image

# ---- A still life. The box's left edge, at x = 60, is a step from 0.75 to 0.25 ----
def shade(s, u) = 0.2 + 0.8*max(0, -0.6*s + 0.5*u + 0.62*sqrt(max(0, 1 - s^2 - u^2)))
let room = over(0.75, 0.5, 70 - y)
let shadows = room - 0.25*(exp(-norm([(x - 215)/55, (y - 27)/10])^4) + exp(-norm([(x - 310)/45, (y - 52)/8])^4))
let side = over(shadows, 0.08, min(x - 129, 150 - x, y - 45 - (x - 130)/2, 190 + (x - 130)/4 - y))
let box = over(side, 0.25, min(x - 60, 130 - x, y - 45, 190 - y))
let girth = (205 - y)/3.8
let cone = over(box, 0.6*shade((x - 290)/max(girth, 1), 0),
                min(girth - abs(x - 290), y - 52 + 8*sqrt(max(0, 1 - ((x - 290)/41)^2))))
let still_life = over(cone, shade((x - 200)/48, (y - 72)/48), 48 - norm(position - [200, 72]))
draw still_life to "still_life.png" with gray(range = 0..1), image
