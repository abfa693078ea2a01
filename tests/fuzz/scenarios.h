// The models that resume_fuzz.c resumes. Between them they have every record of a checkpoint, and every
// format that can be continued.
#pragma once

typedef struct Scenario {
    const char *name;
    double steps; // before the checkpoint
    const char *text;
} Scenario;

#define ROD "grid x in 0..1 cells 6\nfield u = sin(3*x)\non boundary: u = 0\n"
#define PLATE "grid x in 0..1 cells 4, y in 0..1 cells 3 periodic\nfield u = x + y\n"
#define DECAY "dt(u) = -u\nintegrate to 10 step 0.1 with euler\n"

static const Scenario scenarios[] = {
    {"constant steps, triggers, csv", 5,
     PLATE "param k = 0.01\nvar n = 0\ndt(u) = k*laplacian(u)\non boundary: u = 0\nintegrate to 10 step 0.1\n"
           "at 0.8: n += 1\nevery 3 steps: u += 0.01*random()\nwhen mean(u) < 0.9: n += 1\n"
           "every 0.4 {\nsave n to \"n.csv\"\nsave u to \"u{steps}.csv\"\nprint n\nexpect n < 9\n}"},
    {"adaptive steps, crossings", 20,
     "var h = 1\nvar v = 0\ndt(h) = v\ndt(v) = -10 + (if t % 0.3 > 0.2 then 1 else 0)\n"
     "integrate to 10 with dopri5\nwhen h < 0: v = -0.9*v\nevery 0.1: print h"},
    {"stable steps", 30, ROD "dt(u) = (1 + u^2)*laplacian(u)\nintegrate to 10 with rk4"},
    {"computed steps, single", 5,
     ROD "option precision = single\ndt(u) = -dx(u)\nintegrate to 10 step 0.01/max(u) with heun"},
    {"stiffness", 70,
     "var a = 1\nvar b = 0\ndt(a) = 1e5*(b - a)\ndt(b) = -a\nstep: b += 0\nintegrate to 1e3"},
    {"to steady", 10, ROD "var a = 0\ndt(a) = 1 - a\ndt(u) = laplacian(u) + a\nintegrate to steady"},
    {"implicit steps", 4, ROD "dt(u) = laplacian(u) - u^3\nintegrate to 10 with trbdf2"},
    {"GSL", 4, "var a = 1\ndt(a) = -a*sin(t)\nintegrate to 100 with gsl_rkf45"},
    {"nc", 5, PLATE DECAY "every 0.5: save u, m = mean(u) to \"u.nc\""},
    {"npy, pvd", 5, PLATE DECAY "every 0.5 {\nsave u to \"u.npy\"\nsave u to \"u.pvd\"\n}"},
    {"gif", 5, PLATE DECAY "every 0.7: draw u to \"u.gif\" with magma, image"},
    {"png of curves", 5, PLATE DECAY "every 0.2: draw m = mean(u) to \"m.png\" with title = \"t\""},
    {"sets", 5,
     "particles beads count 3\nlinks springs on beads joining index, index + 1 where index < 2\n"
     "field u on beads = index\nfield pull on springs = 0\ndt(pull) = b.index\n" DECAY
     "every 0.5 {\nsave u to \"u.csv\"\nsave pull to \"pull.npy\"\n}"},
    {"samples, neighbours, solves", 5,
     ROD "particles dust count 3\nfield pos on dust = [index/3]\nvar r = 0.3\nfield p\n"
         "solve p: laplacian(p) = u\non boundary: p = 0\nevery 2 steps: r += p(r)\n"
         "dt(u) = laplacian(u) + count(near(dust.pos, position, r))\n"
         "dt(pos) = [u(pos)]/9\nintegrate to 1 step 1e-3 with euler"},
    {"mesh", 5,
     "mesh sphere(0)\nfield u = x\n" DECAY "every 0.5 {\nsave u to \"u.pvd\"\nsave u to \"u.nc\"\n}"},
};
