// What the machine lets this process have.
#pragma once

#include <stdbool.h>

// The most bytes that a run may have, counting those it `holds` already: the least of physical memory, the
// control group's limit, and what the rest of the process leaves of the address space.
double resources_memory(double holds);

// Whether so much can be allocated now, with a little to spare. It is asked before calling a library that
// would crash if an allocation failed.
bool resources_allow(double bytes);

// The cores that the process may run on, or fewer if its control group has a quota.
int resources_cores(void);

// The same for each of so many processes on one machine, unless each has been bound to cores of its own.
int resources_cores_each(int processes);

// The size of the last level of cache, in bytes.
double resources_cache(void);

// The size of the second level, which each core has to itself.
double resources_near_cache(void);

// Seconds since some fixed moment.
double wall_seconds(void);
