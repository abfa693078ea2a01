// Does the passes of script.h. Each is what runtime/solve/multigrid/ does on the host, but that neighbours across a
// periodic seam are found by index, so no halo need be filled.

typedef struct Script {
    global float *pool;
    global const FieldEquation *equations;
    global const Term *terms;
    global const Blend *blends;
    global const wide *inverse;
} Script;

#define INLINE static inline __attribute__((always_inline))
#define PLACE(sheet, i, j, k) ((i) + (j) * (sheet).row + (k) * (sheet).plane)

// A point of a level, and how far off its neighbours are along each axis.
typedef struct Spot {
    int at;
    int3 below, above;
} Spot;

INLINE Spot spot_at(const ScriptPass *pass, int3 point) {
    const int3 periods = (int3)(pass->periods[0], pass->periods[1], pass->periods[2]);
    const int3 strides = (int3)(1, pass->to.row, pass->to.plane);
    Spot spot;
    spot.at = PLACE(pass->to, point.x, point.y, point.z);
    spot.below = (((point == 0) & periods) - 1) * strides;
    spot.above = (1 - ((point == periods - 1) & periods)) * strides;
    return spot;
}

INLINE int step_of(int offset, int below, int above) {
    return offset < 0 ? below : offset > 0 ? above : 0;
}

INLINE float value_of(Script s, global const Term *term, Spot spot) {
    return s.pool[term->value + spot.at + step_of(term->offset[0], spot.below.x, spot.above.x) +
                  step_of(term->offset[1], spot.below.y, spot.above.y) +
                  step_of(term->offset[2], spot.below.z, spot.above.z)];
}

INLINE float total_of(Script s, Terms terms, Spot spot) {
    float total = 0;
    for (global const Term *term = s.terms + terms.first; term < s.terms + terms.first + terms.count; term++)
        total += s.pool[term->weight + spot.at] * value_of(s, term, spot);
    return total;
}

INLINE void relax(Script s, const ScriptPass *pass, Spot spot) {
    global const FieldEquation *equations = s.equations + pass->equation;
    float lacks[SCRIPT_FIELDS];
    for (int row = 0; row < pass->field_count; row++)
        lacks[row] = s.pool[equations[row].source + spot.at] - total_of(s, equations[row].links, spot);
    for (int row = 0; row < pass->field_count; row++) {
        float value = 0;
        for (int column = 0; column < pass->field_count; column++)
            value += s.pool[equations[row].inverses[column] + spot.at] * lacks[column];
        s.pool[equations[row].values + spot.at] = value;
    }
}

INLINE float residual(Script s, const ScriptPass *pass, Spot spot) {
    global const FieldEquation *own = s.equations + pass->equation + pass->field;
    if (s.pool[own->inverses[pass->field] + spot.at] == 0)
        return 0;
    return s.pool[own->source + spot.at] - total_of(s, own->centres, spot) - total_of(s, own->links, spot);
}

// By differences, which is accurate for values that are large and smooth.
INLINE void deduct(Script s, const ScriptPass *pass, Spot spot) {
    for (int row = 0; row < pass->field_count; row++) {
        global const FieldEquation *own = s.equations + pass->equation + row;
        float total = total_of(s, own->sums, spot);
        for (int n = 0; n < own->links.count; n++) {
            global const Term *term = s.terms + own->links.first + n;
            total += s.pool[term->weight + spot.at] * (value_of(s, term, spot) - s.pool[term->value + spot.at]);
        }
        s.pool[own->source + spot.at] -= total;
    }
}

INLINE float along_axis(Script s, Sheet sheet, int axis, int3 point, int index) {
    return s.pool[sheet.origin +
                  PLACE(sheet, axis == 0 ? index : point.x, axis == 1 ? index : point.y, axis == 2 ? index : point.z)];
}

INLINE float transfer(Script s, const ScriptPass *pass, int3 point) {
    const int axis = pass->axis;
    const Blend blend = s.blends[pass->blend + (axis == 0 ? point.x : axis == 1 ? point.y : point.z)];
    float value = blend.whole == NOWHERE ? 0 : along_axis(s, pass->from, axis, point, blend.whole);
    for (int end = 0; end < 2; end++)
        if (blend.ends[end] != NOWHERE)
            value += along_axis(s, pass->weights[end], axis, point, blend.weights[end]) *
                     along_axis(s, pass->from, axis, point, blend.ends[end]);
    return value;
}

// The inverse is kept by columns, and its unknowns run along x, y, z and then the fields.
INLINE void invert(Script s, const ScriptPass *pass, int unknown) {
    global const FieldEquation *equations = s.equations + pass->equation;
    global const wide *entry = s.inverse + unknown;
    const int *lengths = pass->lengths;
    wide value = 0;
    for (int field = 0; field < pass->field_count; field++)
        for (int k = 0; k < lengths[2]; k++)
            for (int j = 0; j < lengths[1]; j++)
                for (int i = 0; i < lengths[0]; i++, entry += pass->count[0])
                    value += *entry * s.pool[equations[field].source + PLACE(pass->to, i, j, k)];
    const int row = unknown / lengths[0], slice = row / lengths[1];
    s.pool[equations[slice / lengths[2]].values +
           PLACE(pass->to, unknown % lengths[0], row % lengths[1], slice % lengths[2])] = value;
}

INLINE void put(Script s, const ScriptPass *pass, int3 point, float value) {
    global float *place = s.pool + pass->to.origin + PLACE(pass->to, point.x, point.y, point.z);
    *place = pass->adds ? *place + value : value;
}

#define EACH_OF_PASS \
    EACH_POINT_OF(points) \
        for (int3 point = first + pass->spacing * (int3)(i, j, k), done = 0; !done.x; done = 1)

INLINE void do_pass(Script s, const ScriptPass *pass) {
    const int3 first = (int3)(pass->first[0], pass->first[1], pass->first[2]);
    const Wall points = {(int4)(0), (int4)(pass->count[0], pass->count[1], pass->count[2], 0)};
    if (pass->kind == PASS_MOVE)
        EACH_OF_PASS put(s, pass, point, pass->from.origin == NOWHERE ? 0 : along_axis(s, pass->from, 0, point, point.x));
    if (pass->kind == PASS_RELAX)
        EACH_OF_PASS relax(s, pass, spot_at(pass, point));
    if (pass->kind == PASS_RESIDUAL)
        EACH_OF_PASS put(s, pass, point, residual(s, pass, spot_at(pass, point)));
    if (pass->kind == PASS_DEDUCT)
        EACH_OF_PASS deduct(s, pass, spot_at(pass, point));
    if (pass->kind == PASS_TRANSFER)
        EACH_OF_PASS put(s, pass, point, transfer(s, pass, point));
    if (pass->kind == PASS_INVERT)
        EACH_OF_PASS invert(s, pass, point.x);
}

// Several passes at once are for a single work-group, which spares the coarse levels most of their launches.
kernel void do_passes(FRAME, global float *pool, global const FieldEquation *equations, global const Term *terms,
                      global const Blend *blends, global const wide *inverse, global const ScriptPass *passes,
                      const int first, const int count) {
    const Script s = {pool, equations, terms, blends, inverse};
    for (int n = first; n < first + count; n++) {
        const ScriptPass pass = passes[n];
        do_pass(s, &pass);
#ifndef IN_ROWS
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    }
}

// ---- Between a field and the finest level, whose strides are given along the grid's axes ----

kernel void take_residual(FRAME, global float *pool, const int origin, const int row, const int plane,
                          const wide scale, global const real *residual, const int volumes) {
    SCRATCH;
    wide most = 0;
    EACH_POINT {
        const int at = i + j * row + k * plane;
        const float source = scale * residual[AT(0, 0, 0)];
        ADD_TO_MAX(most, fabs(source));
        pool[origin + at] = volumes == NOWHERE ? source : source * pool[volumes + at];
    }
    CONCLUDE(0, 1, MAX, most, most);
}

kernel void give_correction(FRAME, global const float *pool, const int origin, const int row, const int plane,
                            const wide scale, global real *correction) {
    EACH_POINT
        correction[AT(0, 0, 0)] = scale * pool[origin + i + j * row + k * plane];
}
