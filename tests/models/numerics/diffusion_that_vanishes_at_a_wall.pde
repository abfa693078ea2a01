# Steady flow through a porous medium: the square of the density is linear, and so has an infinite slope at 0.
# says: the diffusion of 'squared' vanishes
# says: the diffusion of 'flowing' vanishes
# never says: the diffusion of 'nodal'
# never says: the diffusion of 'outside'
# never says: the diffusion of 'viscous'
grid x in 0..1 cells 20
field squared = 1; field flowing = 1; field outside = 1; field viscous = 1
field nodal on nodes = 1
dt(squared) = laplacian(squared^2)
dt(flowing) = div(2*flowing*grad(flowing))
dt(nodal) = div(2*nodal*grad(nodal))
dt(outside) = outside*dxx(outside)
dt(viscous) = -dx(viscous^2/2) + dxx(viscous)
on x.min { squared = 0; flowing = 0; nodal = 0; outside = 0; viscous = 0 }
on x.max { squared = 1; flowing = 1; nodal = 1; outside = 1; viscous = 1 }
integrate to 3
expect nodal == sqrt(x) within 1e-6
