#pragma once

#include <pthread.h>
#include <stdbool.h>

// Starts a thread that leaves signals to the program's own threads. Gives false if the system has none to
// spare.
bool thread_start(pthread_t *thread, void *(*work)(void *), void *argument);
