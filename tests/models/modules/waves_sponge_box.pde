# A sponge lines every wall of a box, or only those whose distance it is given.
import waves
grid x in 0..8 cells 8, y in -4..4 cells 8, z in 1..11 cells 10

let peak = 1.5*3/2*log(1000)
let damping = sponge(2, 3)
expect damping(3.5, 0.5, 5.5) == 0
expect [damping(0.5, 0.5, 5.5), damping(3.5, 2.5, 5.5), damping(3.5, 0.5, 10.5)] == peak*[9, 1, 9]/16 within 1e-12
expect sponge(2, 3, distance = z - z.min) == (if z < 3 then peak*((3 - z)/2)^2 else 0) within 1e-12
