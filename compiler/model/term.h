// Checked expressions. A term is one number at each point of the continuum: vectors have been taken apart,
// defs expanded and names resolved, and nothing has been discretised.
#pragma once

#include <stdint.h>

#include "compiler/base/source.h"
#include "compiler/ir/operation.h"
#include "runtime/include/abi.h"

typedef struct Term Term;
typedef struct Quantity Quantity;
typedef LIST(const Term *) TermList;

// Where a term has its values when no user asks for them elsewhere.
typedef struct Place {
    bool is_placed;         // it has one at each point of the grid
    bool is_anchored;       // it reads a field; a mere formula in the coordinates is at home anywhere
    bool is_nodal;          // all its fields are on nodes, where their derivatives stay too
    bool reads_staggered;   // some field in it is not on cells
    CourantStagger stagger; // the axes along which it lies on faces, or its set
} Place;

// What a term has somewhere in it.
typedef enum Trait {
    READS_PARAM = 1U << 0U,
    READS_STATE = 1U << 1U, // or a local of a block
    READS_TIME = 1U << 2U,
    READS_CLOCK = 1U << 3U, // dt or steps
    READS_ARGUMENT = 1U << 4U,
    HAS_DRAW = 1U << 5U,
    HAS_NOISE = 1U << 6U,
    HAS_FLUX = 1U << 7U, // a TERM_FLUX that is not yet under a derivative
    HAS_DERIVATIVE = 1U << 8U,
    HAS_JUMP = 1U << 9U,    // a comparison of position
    NEEDS_GRID = 1U << 10U, // more than arithmetic at one point is needed to know its value
    HAS_IMPLICIT = 1U << 12U,
    HAS_NORMAL = 1U << 11U,   // of an excluded region
    READS_JOINTS = 1U << 13U, // or neighbours, or the mesh's shape
    HAS_ELEMENT = 1U << 14U,  // of a comprehension over a set, which is not yet reduced
    CHANGES = READS_STATE | READS_TIME | READS_CLOCK | HAS_DRAW | HAS_NOISE,
} Trait;

typedef enum TermKind {
    TERM_NUMBER,     // value
    TERM_SLOT,       // slot: t, dt, steps, or an axis map's argument
    TERM_TABLE,      // value: the index of a lookup's table, which only a run has
    TERM_QUANTITY,   // quantity
    TERM_COORDINATE, // axis; unless is_straight, it starts again beyond a periodic end
    TERM_WIDTH,      // of a cell along axis, in that coordinate
    TERM_CELLS_FROM, // how many cells along axis lie between the coordinate arguments[0] and here
    TERM_NORMAL,     // of an excluded region's boundary, along axis
    TERM_OPERATION,  // op(arguments)
    TERM_DERIVATIVE, // the count-th of arguments[0] along axis
    TERM_SHIFT,      // arguments[0], count half cells along axis
    TERM_STORED, // arguments[0] as if it were a field with this stagger, interpolated to order count (0: the
                 // model's); if it is the rate of a state, that is quantity. If it is read from a
                 // comprehension's element, site tells which comprehension
    TERM_FLUX,   // a numerical flux for arguments[0]; the derivative along an axis takes arguments[1 + axis]
    TERM_REDUCE, // reduce of arguments[0] over the points with this stagger, of the grid or of wall
    TERM_SAMPLE, // arguments[0], interpolated at the point arguments[1...]
    TERM_DRAW,   // chance, from the stream of site, advanced by counter
    // On sets. These four are at home wherever they have a meaning, and have stagger if nobody says where.
    TERM_INDEX,
    TERM_REST, // of the mesh: the array axis of those at COURANT_REST_BOUNDARY; or a particle's first place
    TERM_GEOMETRY, // the Geometry count
    TERM_END,      // arguments[0] at the end count
    TERM_INFLOW,   // what the conditions on a mesh's boundary say: the Inflow axis
    TERM_COLLECT,  // reduce of arguments[0] over the elements of the set axis that have this point as end
                   // count
    TERM_PARTIAL,  // the derivative of arguments[0] by the state arguments[1], which it reads only at one
                   // point
    TERM_TANGENT,  // how arguments[0], on the points with this stagger, changes as the seeds arguments[1] say
    TERM_SEED, // quantity, or time if that is null, changes by arguments[0]; arguments[1] may hold more seeds
    TERM_GRADIENT, // the derivative of the number arguments[0] by each value of quantity; by volume if
                   // is_quadrature
    // At each point, reduce of arguments[0] over the points with this stagger, which are the elements of the
    // comprehension site. Only those within the reach arguments[1], if there is one, are other than neutral.
    // With count 1 it is a sum the other way: at each of those elements, over the points of the set axis.
    TERM_NEAR,
    TERM_REACH, // along axis, the element is at arguments[0] and the centre at arguments[1]; arguments[2] is
                // the next axis's, or the radius
} TermKind;

typedef enum Geometry {
    GEOMETRY_LENGTH,
    GEOMETRY_AREA,
    GEOMETRY_VOLUME,
    GEOMETRY_NORMAL,                        // then y, z
    GEOMETRY_OUTWARD = GEOMETRY_NORMAL + 3, // likewise: the normal of the boundary
} Geometry;

typedef enum Inflow {
    INFLOW_SLOPE, // on facets: the slope that the field arguments[0] has at the end count, or 0
    INFLOW_GIVEN, // on facets: whether quantity has one there
    INFLOW_TOTAL, // on vertices: arguments[0], which is 0 unless a field in it has slopes
    INFLOW_NONE,  // on vertices: 0, for a formula arguments[0], which must be of no field that has slopes
} Inflow;
typedef enum Interpolation { INTERPOLATE_TO_ORDER, INTERPOLATE_LINEAR, INTERPOLATE_CUBIC } Interpolation;
typedef enum Chance { CHANCE_UNIFORM, CHANCE_GAUSSIAN, CHANCE_NOISE } Chance;

enum { MAX_TERM_ARGUMENTS = 1 + COURANT_MAX_AXES, NO_WALL = -1 };

struct Term {
    TermKind kind;
    Span span;
    int arity;
    const Term *arguments[MAX_TERM_ARGUMENTS];

    double value; // also of any other term that is constant
    Operation op;
    int slot, axis, count, wall;
    Quantity *quantity;
    CourantStagger stagger;
    CourantReduce reduce;
    Interpolation interpolation;
    Chance chance;
    uint64_t site;
    int counter; // which statement's; 0 outside any
    bool is_straight;
    bool is_wrapped;  // a difference that is then taken the short way round
    bool is_implicit; // so marked, for an IMEX method
    bool is_rise;     // from one corner of a mesh's cell to another, for a derivative
    bool
        counts_elements; // a plain sum over a set, or an end that the model names: no operator of a continuum
    bool is_quadrature;  // a sum that stands for an integral, and so weighs the points near walls

    // These follow from the above.
    int id, depth;
    uint16_t
        stencils[COURANT_MAX_AXES]; // the most derivatives and shifts along each axis that are nested in it
    Place place;
    unsigned traits;
    bool is_truth;
    bool is_from_library; // written in stdlib/, though its span is that of the model's call
};

typedef struct Terms {
    Arena *arena;
    int count;
    Span span;         // given to each new term
    bool in_library;   // likewise
    TermList reaching; // those that read their argument at other points than their own, and so meet walls
} Terms;

// Works out what follows from `pattern`, and folds operations on literal numbers.
const Term *term_make(Terms *terms, Term pattern);

const Term *term_number(Terms *terms, double value);
const Term *term_unary(Terms *terms, Operation op, const Term *a);
const Term *term_binary(Terms *terms, Operation op, const Term *a, const Term *b);
const Term *term_select(Terms *terms, const Term *condition, const Term *then, const Term *otherwise);
const Term *term_quantity(Terms *terms, Quantity *quantity);
const Term *term_derivative(Terms *terms, const Term *of, int axis, int count);

// What has values only on the points with its own stagger, to be read anywhere.
const Term *term_on_points(Terms *terms, const Term *term);
// A state's rate, or a part of it: formed on that state's own points, and 0 where they are fixed.
const Term *term_rate(Terms *terms, Quantity *state, const Term *rate);
const Term *term_seed(Terms *terms, Quantity *quantity, const Term *change, const Term *more);
const Term *term_tangent(Terms *terms, const Term *of, const Term *seeds, CourantStagger stagger);

// For the sums that built-ins write out: a literal 0 or 1 leaves no trace. A model's own `0*u` is kept,
// with its place and its NaNs.
const Term *term_plus(Terms *terms, const Term *a, const Term *b);
const Term *term_minus(Terms *terms, const Term *a, const Term *b);
const Term *term_times(Terms *terms, const Term *a, const Term *b);
const Term *term_over(Terms *terms, const Term *a, const Term *b);

bool term_is_number(const Term *term, double value);
bool term_is_constant(const Term *term); // it depends on params alone, and has its `value`

// The place of a value computed from two others.
Place place_join(Place a, Place b);

static inline unsigned axis_bit(int axis) {
    return 1U << (unsigned)axis;
}
