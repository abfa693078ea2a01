#include "runtime/solve/multigrid/fields.h"

typedef float Floats __attribute__((vector_size(4 * sizeof(float)), aligned(4), may_alias));
typedef double Doubles __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));

bool fields_find(Fields *fields, const Space *space) {
    *fields = (Fields){.space = space};
    int64_t length[AXES] = {1, 1, 1};
    bool is_periodic[AXES] = {0};
    for (int32_t unknown = 0; unknown < space->problem->unknown_count; unknown++) {
        if (!space->problem->unknowns[unknown].is_field)
            continue;
        if (fields->count == MOST_FIELDS)
            return false;
        const CourantBox points = space_points(space, unknown);
        for (int axis = X; axis < AXES; axis++) {
            const int own = fields_axis(fields, axis);
            fields->lengths[fields->count][own] = points.high[axis];
            length[own] = index_max(length[own], points.high[axis]);
            is_periodic[own] = space->run->domain.axes[axis].periodic;
        }
        fields->unknowns[fields->count++] = unknown;
    }
    fields->shape = shape_make(length, is_periodic);
    return fields->count > 0;
}

int fields_index(const Fields *fields, int32_t unknown) {
    int field = 0;
    while (fields->unknowns[field] != unknown)
        field++;
    return field;
}

// Null if the field has no such row.
static void *address_of(const Fields *fields, const Vector *vector, int field, int64_t j, int64_t k) {
    if (j >= fields->lengths[field][Y] || k >= fields->lengths[field][Z])
        return NULL;
    const int64_t index[AXES] = {0, j, k};
    return storage_address(&fields->space->run->storage, &vector->arrays[fields->unknowns[field]], 0,
                           index[fields_axis(fields, Y)], index[fields_axis(fields, Z)]);
}

VECTORIZED static void narrow(float *out, const double *in, double scale, int64_t length) {
    int64_t i = 0;
    for (; i + 4 <= length; i += 4)
        *(Floats *)(out + i) = __builtin_convertvector(scale * *(const Doubles *)(in + i), Floats);
    for (; i < length; i++)
        out[i] = (float)(scale * in[i]);
}

VECTORIZED static void widen(double *out, const float *in, double scale, int64_t length) {
    int64_t i = 0;
    for (; i + 4 <= length; i += 4)
        *(Doubles *)(out + i) = scale * (Doubles){in[i], in[i + 1], in[i + 2], in[i + 3]};
    for (; i < length; i++)
        out[i] = scale * (double)in[i];
}

VECTORIZED static void rescale(float *out, const float *in, double scale, int64_t length) {
    int64_t i = 0;
    for (; i + 4 <= length; i += 4)
        *(Floats *)(out + i) =
            __builtin_convertvector(scale * (Doubles){in[i], in[i + 1], in[i + 2], in[i + 3]}, Floats);
    for (; i < length; i++)
        out[i] = (float)(scale * (double)in[i]);
}

void fields_read(const Fields *fields, const Vector *vector, int field, int64_t j, int64_t k, double scale,
                 float *row) {
    const void *source = address_of(fields, vector, field, j, k);
    const int64_t length = source ? fields->lengths[field][X] : 0;
    if (fields->space->run->storage.point_size == sizeof(float))
        rescale(row, source, scale, length);
    else
        narrow(row, source, scale, length);
    for (int64_t i = length; i < fields->shape.width; i++)
        row[i] = 0;
}

void fields_write(const Fields *fields, Vector *vector, int field, int64_t j, int64_t k, double scale,
                  const float *row) {
    void *target = address_of(fields, vector, field, j, k);
    const int64_t length = target ? fields->lengths[field][X] : 0;
    if (fields->space->run->storage.point_size == sizeof(float))
        rescale(target, row, scale, length);
    else
        widen(target, row, scale, length);
}
