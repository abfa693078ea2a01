// One frame of a ParaView series, as a VTK XML file.
#pragma once

#include "runtime/base/error.h"
#include "runtime/io/frame.h"

typedef enum PieceKind {
    PIECE_IMAGE,        // an even grid
    PIECE_RECTILINEAR,  // a stretched one
    PIECE_STRUCTURED,   // a curved one, or given points
    PIECE_UNSTRUCTURED, // a mesh, links or particles
    PIECE_KINDS,
} PieceKind;

PieceKind piece_kind(const Frame *frame);
const char *piece_ending(PieceKind kind);

// Fails if two of its arrays would have one name.
bool piece_check_names(const Frame *frame, Error *error);

bool piece_write(int descriptor, const Frame *frame, Error *error);
