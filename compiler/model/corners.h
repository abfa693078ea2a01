// Values at the corners of a mesh's cells, and of the facets of its boundary: see mesh_facets.
#pragma once

#include "compiler/model/checker.h"

// One of the three components of a gradient, as Checker.gradients has it.
typedef struct Slope {
    const Term *of;
    const Term *const *whole;
    int axis;
} Slope;

// In a cell, only fields on the vertices are read at the end. On a facet all are, and `normal` is its own.
typedef struct Corner Corner;
struct Corner {
    Checker *c;
    int set, end;
    bool is_on_facet;
    // If there is this and it gives a slope, that takes the place of a gradient's part across the facet.
    const Term *(*slope_of)(Corner *corner, const Term *of);
    void *context;
    Table done;
};

Corner facet_corner(Checker *c, int end);
int facet_end_count(const Checker *c);
const Term *outward_on_facets(Checker *c, int axis);
const Term *at_corner(Corner *corner, const Term *term);
const Term *mean_of_corners(Checker *c, const Term *term, int set, bool is_on_facet);

// slopes.c: takes an equation in slopes or gradients, for the facets where the vertices' `where` holds.
void add_slopes(Checker *c, const Relation *relation, Value left, Value right, const Term *where);
bool reads_gradient(Checker *c, Value value);
