#include "compiler/base/spelling.h"

#include <stdbool.h>
#include <string.h>

#include "compiler/base/budget.h"
#include "compiler/base/lookalikes.h"
#include "compiler/base/utf8.h"

// Slips of case only break ties: a whole word of them costs less than one edit.
enum { MAX_LETTERS = 63, CASE_COST = 1, EDIT_COST = MAX_LETTERS + 1 };

typedef struct Word {
    int32_t letters[MAX_LETTERS];
    int length;
} Word;

static bool read_word(const char *text, Word *word) {
    while (*text && word->length < MAX_LETTERS)
        word->letters[word->length++] = plain_character(utf8_next(&text));
    return *text == '\0';
}

// Latin, Greek and Cyrillic capitals all lie 32 before their small letters.
static int32_t lower_case(int32_t letter) {
    const bool is_capital = (letter >= 'A' && letter <= 'Z') || (letter >= 0x391 && letter <= 0x3A9) ||
                            (letter >= 0x410 && letter <= 0x42F);
    return is_capital ? letter + 32 : letter;
}

static int replacement_cost(int32_t a, int32_t b) {
    if (a == b)
        return 0;
    return lower_case(a) == lower_case(b) ? CASE_COST : EDIT_COST;
}

static int lesser(int a, int b) {
    return a < b ? a : b;
}

static bool are_swapped(const int32_t a[2], const int32_t b[2]) {
    return lower_case(a[0]) == lower_case(b[1]) && lower_case(a[1]) == lower_case(b[0]);
}

// The optimal string alignment distance: cost[i][j] turns the first i letters of a into the first j of b.
static int edit_distance(const Word *a, const Word *b) {
    int cost[MAX_LETTERS + 1][MAX_LETTERS + 1];
    spend((int64_t)a->length * b->length * STEPS_FOR_NODE);
    for (int j = 0; j <= b->length; j++)
        cost[0][j] = j * EDIT_COST;
    for (int i = 1; i <= a->length; i++) {
        cost[i][0] = i * EDIT_COST;
        for (int j = 1; j <= b->length; j++) {
            int least = cost[i - 1][j - 1] + replacement_cost(a->letters[i - 1], b->letters[j - 1]);
            least = lesser(least, lesser(cost[i - 1][j], cost[i][j - 1]) + EDIT_COST);
            if (i > 1 && j > 1 && are_swapped(&a->letters[i - 2], &b->letters[j - 2]))
                least = lesser(least, cost[i - 2][j - 2] + EDIT_COST);
            cost[i][j] = least;
        }
    }
    return cost[a->length][b->length];
}

// One edit turns any short name into some other, so those get none.
static int edits_allowed(const Word *wrong) {
    return lesser(wrong->length / 3, 3);
}

void speller_offer(Speller *speller, const char *candidate) {
    spend(STEPS_FOR_FAR_LOOKUP);
    Word wrong = {0};
    Word offered = {0};
    if (strcmp(speller->wrong, candidate) == 0 || !read_word(speller->wrong, &wrong) ||
        !read_word(candidate, &offered))
        return;
    const int distance = edit_distance(&wrong, &offered);
    if (distance / EDIT_COST <= edits_allowed(&wrong) && (!speller->best || distance < speller->distance)) {
        speller->best = candidate;
        speller->distance = distance;
    }
}
