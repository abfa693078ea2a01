// How a term starts off from a pole about which the grid is symmetric: the first term of its series in the
// distance from there. Whatever is smooth in space goes on from that in steps of two powers.
#pragma once

#include "compiler/model/model.h"

enum { POWER_OF_ZERO = 1000 };

typedef struct Leading {
    double factor;
    int power;
    bool is_typical; // the factor depends on where and when, and this is one value of it
    bool is_mixed;   // somewhere in it, an even and an odd function of the fields are added
} Leading;

typedef struct Expansion {
    const Model *model;
    int pole;          // numbered as a wall
    const int *powers; // that the states are taken to start with, by quantity id; null for 0
    Table known;
} Expansion;

Leading leading_term(Expansion *expansion, const Term *term);
