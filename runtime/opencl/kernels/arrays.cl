// The runtime's own arithmetic on arrays, any two of which may be the same. See runtime/opencl/arithmetic.h.

#define HERE AT(0, 0, 0)

kernel void combine(FRAME, global real *out, const wide a, global const real *x, const wide b, global const real *y,
                    const int has_y, global const real *z, const int has_z) {
    SCRATCH;
    wide sum = 0;
    EACH_POINT {
        const wide value = a * x[HERE] + (has_y ? b * y[HERE] : 0);
        out[HERE] = value;
        if (has_z)
            sum += value * z[HERE];
    }
    if (has_z)
        CONCLUDE(0, 1, SUM, sum, sum);
}

kernel void inner_product(FRAME, global const real *x, global const real *y, const int has_y) {
    SCRATCH;
    wide sum = 0;
    EACH_POINT
        sum += (wide)x[HERE] * (has_y ? y[HERE] : 1);
    CONCLUDE(0, 1, SUM, sum, sum);
}

kernel void multiply(FRAME, global real *out, global const real *x, global const real *y) {
    EACH_POINT
        out[HERE] = x[HERE] * y[HERE];
}

kernel void fill(FRAME, global real *out, const wide number) {
    EACH_POINT
        out[HERE] = number;
}

kernel void largest(FRAME, global const real *x) {
    SCRATCH;
    wide most = 0;
    EACH_POINT {
        const wide size = fabs(x[HERE]);
        most = size > most && size < INFINITY ? size : most;
    }
    CONCLUDE(0, 1, MAX, most, most);
}

kernel void largest_gap(FRAME, global const real *x, global const real *y) {
    SCRATCH;
    wide most = 0;
    EACH_POINT {
        const wide gap = fabs((wide)x[HERE] - y[HERE]);
        most = gap > most ? gap : most;
    }
    CONCLUDE(0, 1, MAX, most, most);
}

// ---- Noise, as in runtime/solve/algebra.c ----

ulong stir(ulong bits) {
    bits *= 0x9E3779B97F4A7C15UL;
    return (bits ^ bits >> 32) * 0xD6E8FEB86659FD93UL;
}

kernel void scatter(FRAME, global real *out, global const real *sizes, const int has_sizes, const wide least_size,
                    const long key) {
    EACH_POINT {
        const wide centred = (wide)(long)stir(stir(stir((ulong)key + k) + j) + i) * 0x1p-63f;
        const wide size = has_sizes ? (isfinite(sizes[HERE]) ? fabs(sizes[HERE]) : 0) + least_size : 1;
        out[HERE] = size * (centred + copysign((wide)0.5f, centred));
    }
}

// ---- Periodic images ----

// The frame's box is one point thick along the axis, since on a short axis several points are images of one.
kernel void fold(FRAME, global real *array, const int step, const int first, const int count, const int cells) {
    const Wall wall = wall_within(frame, INT_MIN, INT_MAX);
    EACH_POINT_OF(wall)
        for (int index = first; index < first + count; index++) {
            array[HERE + step * wrapped(index, cells)] += array[HERE + step * index];
            array[HERE + step * index] = 0;
        }
}

// ---- Segments of rows, of which a work-group takes one at a time ----

#define EACH_POINT_OF_SEGMENTS \
    for (int n = get_group_id(0); n < count; n += get_num_groups(0)) \
        for (int first = POINT(segments[n].x, segments[n].y, segments[n].z), end = first + (int)segments[n].w, \
                 at = first + get_local_id(0); \
             at < end; at += get_local_size(0))

kernel void segments_product(FRAME, global const long4 *segments, const int count, global const real *x,
                             global const real *y, const int has_y) {
    SCRATCH;
    wide sum = 0;
    EACH_POINT_OF_SEGMENTS
        sum += (wide)x[at] * (has_y ? y[at] : 1);
    CONCLUDE(0, 1, SUM, sum, sum);
}

kernel void segments_add(FRAME, global const long4 *segments, const int count, global real *out, const wide number) {
    EACH_POINT_OF_SEGMENTS
        out[at] += number;
}
