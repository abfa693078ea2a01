# Once friction has stopped it, every step crosses the jump.
# says: 'v' holds the steps to about
var v = 1
dt(v) = -sign(v)
every 250000 steps: if steps > 0 { stop }
integrate to 30
