#include "runtime/opencl/arithmetic.h"

#include "runtime/opencl/call.h"
#include "runtime/opencl/mirrors.h"
#include "runtime/opencl/sources.h"

static Call begin(Accelerator *a, const char *name, int reduction_count) {
    return call_begin(a, opencl_array_kernels, name, reduction_count);
}

// The kernel is told not to read the stand-in.
static void add_optional(Call *call, const CourantArray *array, const CourantArray *stand_in) {
    call_add_array(call, array ? array : stand_in, false);
    call_add_int(call, array != NULL);
}

double arithmetic_combine(Accelerator *a, const CourantBox *box, const ArrayCombination *combination) {
    const ArrayCombination *c = combination;
    Call call = begin(a, "combine", c->z != NULL);
    call_add_array(&call, c->out, true);
    call_add_wide(&call, c->a);
    call_add_array(&call, c->x, false);
    call_add_wide(&call, c->b);
    add_optional(&call, c->y, c->x);
    add_optional(&call, c->z, c->x);
    call_sweep(&call, box);
    return c->z ? call_result(&call, COURANT_REDUCE_SUM) : 0;
}

double arithmetic_dot(Accelerator *a, const CourantBox *box, const CourantArray *x, const CourantArray *y) {
    Call call = begin(a, "inner_product", 1);
    call_add_array(&call, x, false);
    add_optional(&call, y, x);
    call_sweep(&call, box);
    return call_result(&call, COURANT_REDUCE_SUM);
}

void arithmetic_multiply(Accelerator *a, const CourantBox *box, const CourantArray *out,
                         const CourantArray *x, const CourantArray *y) {
    Call call = begin(a, "multiply", 0);
    call_add_array(&call, out, true);
    call_add_array(&call, x, false);
    call_add_array(&call, y, false);
    call_sweep(&call, box);
}

void arithmetic_fill(Accelerator *a, const CourantBox *box, const CourantArray *out, double number) {
    Call call = begin(a, "fill", 0);
    call_add_array(&call, out, true);
    call_add_wide(&call, number);
    call_sweep(&call, box);
}

double arithmetic_largest(Accelerator *a, const CourantBox *box, const CourantArray *x) {
    Call call = begin(a, "largest", 1);
    call_add_array(&call, x, false);
    call_sweep(&call, box);
    const double largest = call_result(&call, COURANT_REDUCE_MAX);
    return largest > 0 ? largest : 0;
}

double arithmetic_distance(Accelerator *a, const CourantBox *box, const CourantArray *x,
                           const CourantArray *y) {
    Call call = begin(a, "largest_gap", 1);
    call_add_array(&call, x, false);
    call_add_array(&call, y, false);
    call_sweep(&call, box);
    return call_result(&call, COURANT_REDUCE_MAX);
}

void arithmetic_copy(Accelerator *a, const CourantArray *out, const CourantArray *x) {
    OclMemory *from = mirror_of_array(a, x, false), *to = mirror_of_array(a, out, true);
    (void)ACCELERATOR_CALL(a, EnqueueCopyBuffer, a->queue, from, to, 0, 0, a->array_size, 0, NULL, NULL);
}

void arithmetic_scatter(Accelerator *a, const CourantBox *box, const CourantArray *out,
                        const CourantArray *sizes, double least_size, uint64_t key) {
    Call call = begin(a, "scatter", 0);
    call_add_array(&call, out, true);
    add_optional(&call, sizes, out);
    call_add_wide(&call, least_size);
    call_add_long(&call, (int64_t)key);
    call_sweep(&call, box);
}

void arithmetic_fold(Accelerator *a, const CourantBox *box, const CourantArray *array, int axis) {
    const int strides[] = {1, a->frame.row, a->frame.plane};
    CourantBox lines = *box;
    lines.low[axis] = 0;
    lines.high[axis] = 1;
    Call call = begin(a, "fold", 0);
    call_add_array(&call, array, true);
    call_add_int(&call, strides[axis]);
    call_add_int(&call, (int32_t)box->low[axis]);
    call_add_int(&call, (int32_t)box_length(box, axis));
    call_add_int(&call, a->frame.cells[axis]);
    call_deal(&call, &lines, 1, box_points(&lines));
}

static Call begin_on_segments(Accelerator *a, const char *name, int reduction_count, SegmentList segments) {
    Call call = begin(a, name, reduction_count);
    call_add_memory(&call, mirror_of_list(a, segments.items, (size_t)segments.count * 4 * sizeof(int64_t)));
    call_add_int(&call, (int32_t)segments.count);
    return call;
}

double arithmetic_segments_dot(Accelerator *a, SegmentList segments, const CourantArray *x,
                               const CourantArray *y) {
    Call call = begin_on_segments(a, "segments_product", 1, segments);
    call_add_array(&call, x, false);
    add_optional(&call, y, x);
    call_groups(&call, segments.count);
    return call_result(&call, COURANT_REDUCE_SUM);
}

void arithmetic_segments_add(Accelerator *a, SegmentList segments, const CourantArray *out, double number) {
    Call call = begin_on_segments(a, "segments_add", 0, segments);
    call_add_array(&call, out, true);
    call_add_wide(&call, number);
    call_groups(&call, segments.count);
}
