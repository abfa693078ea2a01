// The thread that takes a run's steps, and between them does errands for the others.
#pragma once

#include "compiler/commands/view/take.h"

typedef struct Errand {
    void (*work)(Take *take, void *context);
    void *context;
    bool can_wait; // while errands have had their share of the run's time

    struct Errand *next;
    enum { ERRAND_WAITING, ERRAND_TAKEN, ERRAND_DONE } state;
} Errand;

// These outlast a run.
typedef struct Controls {
    bool is_paused;
    double speed; // as in Tempo
} Controls;

typedef struct Player {
    Board *board;
    const Listener *console;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    Controls controls;
    bool has_new_controls;
    int steps_asked; // one by one, while it is paused
    Errand *errands;
    atomic_bool halting, is_discarded;

    const CourantModel *model; // null while there is no thread
    Plan plan;
    pthread_t thread;
    Status status;
} Player;

void player_open(Player *player, Board *board, const Listener *console);

// One thread at a time may call these two. The model must outlast the run.
bool player_start(Player *player, const CourantModel *model, const Plan *plan);
Status player_stop(Player *player, bool is_discarded); // finishes the files; gives 0 if nothing had started

Controls player_controls(Player *player);
void player_pause(Player *player, bool is_paused);
void player_step(Player *player); // and pause
void player_set_speed(Player *player, double speed);

// Gives false if the run has not come round to the errand within a second or two.
bool player_send(Player *player, Errand *errand);
