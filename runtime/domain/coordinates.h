// The tables of coordinates along an axis.
#pragma once

#include "runtime/domain/grid.h"

double coordinates_bytes(const DomainAxis *axis);

// If the axis's map unwinds, this returns false and leaves `error` alone.
bool coordinates_build(DomainAxis *axis, CourantContext *context, Error *error);
void coordinates_free(DomainAxis *axis);

// As courant_locate.
double coordinates_locate(const DomainAxis *axis, double coordinate);
