// Random expressions and statements, grown from patterns.
//
// In a pattern, `$` and a letter stands for something picked at random:
//
//   e  a number               s  one that has no place     g  one that is smooth in position and time
//   v  a vector               V  one written out           c  a truth value
//   p  a point that varies    P  a constant one            m  a wall
//   f  a field of numbers     h  another                   w  a field of vectors
//   n  a literal              N  or a name without place   k  1, 2 or 3
//   a  an axis                A  any axis                  u  an upwind scheme
//   b  a block's statements   l  a new local name          +  nothing, but `$l` is in scope from here on
//
// Throughout one pattern, `$a`, `$f`, `$h` and `$l` each keep their meaning.
#pragma once

#include "tests/property/dice.h"

typedef LIST(const char *) Words;

// What a pattern needs of the place where it is to stand.
typedef enum Feature {
    HAS_GRID = 1,
    HAS_WALL = 2,
    HAS_PLANE = 4,            // exactly two axes
    HAS_SPACE = 8,            // three
    HAS_FLAT_GRID = 16,       // not a curved one
    HAS_VECTOR_FIELD = 32,    // `$w`
    HAS_SECOND_FIELD = 64,    // `$h`
    HAS_CHANCE = 128,         // random() is allowed
    HAS_SMALL_STENCILS = 256, // sampling to the model's order reads few enough points to compile quickly
    HAS_JUMPS = 512, // a value may jump, or have no finite slope, so that rounding can change it much
} Feature;

typedef struct Author {
    Arena *arena;
    Dice dice;
    unsigned features;
    Words axes, walls, fields, vector_fields;
    Words numbers, locals; // names in scope, without a place and with one
    int depth;             // how many more patterns may nest in an expression
    int derivatives;       // how many more of those may
    int nesting;           // and how many more blocks
    int name_count;
} Author;

const char *pick_word(Author *author, Words words);

// Expands what printf makes of the pattern.
__attribute__((format(printf, 2, 3))) const char *compose(Author *author, const char *pattern, ...);

// The pattern expanded once for each axis, which is its `$a`, as a vector.
const char *compose_vector(Author *author, const char *pattern);
