#include "compiler/commands/view/player.h"

#include <errno.h>
#include <time.h>

#include "compiler/commands/view/tempo.h"
#include "runtime/base/modes.h"
#include "runtime/base/resources.h"
#include "runtime/host/exhaustion.h"

// Errands that can wait get this share of the time in which the run steps, and may save up so many seconds.
static const double errand_share = 0.02, most_credit = 0.03;

static const double nap_seconds = 0.01, patience_seconds = 1.5;

static struct timespec after(double seconds) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const long nanoseconds = time.tv_nsec + (long)(seconds * 1e9);
    return (struct timespec){time.tv_sec + (nanoseconds / 1000000000), nanoseconds % 1000000000};
}

static bool wait_until(Player *player, struct timespec deadline) {
    return pthread_cond_clockwait(&player->changed, &player->lock, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT;
}

static void announce_and_unlock(Player *player) {
    pthread_cond_broadcast(&player->changed);
    pthread_mutex_unlock(&player->lock);
}

static void unlist(Player *player, const Errand *errand) {
    Errand **link = &player->errands;
    while (*link != errand)
        link = &(*link)->next;
    *link = errand->next;
}

// ---- The player's thread, which holds the lock except while it works ----

typedef struct Playing {
    Player *player;
    Take take;
    Tempo tempo;
    double credit;   // in seconds
    double last_nap; // on the wall clock
} Playing;

static bool do_errand(Playing *playing, bool is_idle) {
    Player *player = playing->player;
    Errand *errand = player->errands;
    while (errand && errand->can_wait && !is_idle && playing->credit < 0)
        errand = errand->next;
    if (!errand)
        return false;
    unlist(player, errand);
    errand->state = ERRAND_TAKEN;
    pthread_mutex_unlock(&player->lock);
    const double start = wall_seconds();
    errand->work(&playing->take, errand->context);
    if (errand->can_wait && !is_idle)
        playing->credit -= wall_seconds() - start;
    pthread_mutex_lock(&player->lock);
    player->has_new_controls |= !errand->can_wait; // it may have moved the end
    errand->state = ERRAND_DONE;
    pthread_cond_broadcast(&player->changed);
    return true;
}

static double steps_due(Playing *playing) {
    Player *player = playing->player;
    const Run *run = &playing->take.course.run;
    if (playing->take.is_over)
        return 0;
    if (player->has_new_controls)
        playing->tempo = tempo_start(run, player->controls.speed);
    player->has_new_controls = false;
    return player->controls.is_paused ? player->steps_asked > 0 : tempo_steps_due(&playing->tempo, run);
}

static void step(Playing *playing, double steps) {
    Player *player = playing->player;
    const double start = wall_seconds();
    const bool is_held = player->controls.is_paused || start - playing->last_nap < 1;
    player->steps_asked -= player->steps_asked > 0;
    pthread_mutex_unlock(&player->lock);
    take_steps(&playing->take, steps, is_held);
    playing->credit = fmin(most_credit, playing->credit + (errand_share * (wall_seconds() - start)));
    pthread_mutex_lock(&player->lock);
}

static void rest(Playing *playing) {
    Player *player = playing->player;
    if (playing->take.is_over || player->controls.is_paused) {
        pthread_cond_wait(&player->changed, &player->lock);
        return;
    }
    wait_until(player, after(nap_seconds));
    playing->last_nap = wall_seconds();
}

static void play(Playing *playing) {
    Player *player = playing->player;
    pthread_mutex_lock(&player->lock);
    player->has_new_controls = true;
    while (!player->halting) {
        const double steps = steps_due(playing);
        if (do_errand(playing, steps == 0))
            continue;
        if (steps > 0)
            step(playing, steps);
        else
            rest(playing);
    }
    pthread_mutex_unlock(&player->lock);
}

static void *run_thread(void *context) {
    Player *player = context;
    Modes modes;
    if (!modes_enter(&modes))
        host_exit_for_memory();
    Playing playing = {.player = player,
                       .take = {player->board, player->console, &player->halting, &player->is_discarded},
                       .credit = most_credit,
                       .last_nap = -INFINITY};
    take_open(&playing.take, player->model, &player->plan);
    play(&playing);
    player->status = take_close(&playing.take);
    modes_leave(&modes);
    return NULL;
}

// ---- Other threads ----

void player_open(Player *player, Board *board, const Listener *console) {
    *player = (Player){.board = board,
                       .console = console,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
}

bool player_start(Player *player, const CourantModel *model, const Plan *plan) {
    player->model = model;
    player->plan = *plan;
    pthread_mutex_lock(&player->lock);
    player->halting = player->is_discarded = false;
    player->steps_asked = 0;
    pthread_mutex_unlock(&player->lock);
    if (pthread_create(&player->thread, NULL, run_thread, player) != 0)
        player->model = NULL;
    return player->model != NULL;
}

Status player_stop(Player *player, bool is_discarded) {
    pthread_mutex_lock(&player->lock);
    player->is_discarded = is_discarded;
    player->halting = true;
    announce_and_unlock(player);
    if (!player->model)
        return STATUS_DONE;
    pthread_join(player->thread, NULL);
    player->model = NULL;
    return player->status;
}

Controls player_controls(Player *player) {
    pthread_mutex_lock(&player->lock);
    const Controls controls = player->controls;
    pthread_mutex_unlock(&player->lock);
    return controls;
}

void player_pause(Player *player, bool is_paused) {
    pthread_mutex_lock(&player->lock);
    player->controls.is_paused = is_paused;
    player->steps_asked = 0;
    player->has_new_controls = true;
    announce_and_unlock(player);
}

void player_step(Player *player) {
    pthread_mutex_lock(&player->lock);
    player->controls.is_paused = true;
    player->steps_asked++;
    announce_and_unlock(player);
}

void player_set_speed(Player *player, double speed) {
    pthread_mutex_lock(&player->lock);
    player->controls.speed = speed;
    player->has_new_controls = true;
    announce_and_unlock(player);
}

bool player_send(Player *player, Errand *errand) {
    const struct timespec deadline = after(patience_seconds);
    pthread_mutex_lock(&player->lock);
    Errand **last = &player->errands;
    while (*last)
        last = &(*last)->next;
    *last = errand;
    errand->next = NULL;
    errand->state = ERRAND_WAITING;
    pthread_cond_broadcast(&player->changed);
    for (bool has_time = true; has_time && errand->state == ERRAND_WAITING && !player->halting;)
        has_time = wait_until(player, deadline);
    while (errand->state == ERRAND_TAKEN)
        pthread_cond_wait(&player->changed, &player->lock);
    if (errand->state == ERRAND_WAITING)
        unlist(player, errand);
    const bool is_done = errand->state == ERRAND_DONE;
    pthread_mutex_unlock(&player->lock);
    return is_done;
}
