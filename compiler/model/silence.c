#include "compiler/model/silence.h"

static void silence_block(ActionList *block) {
    int kept = 0;
    EACH (entry, *block) {
        Action *action = *entry;
        silence_block(&action->body);
        silence_block(&action->otherwise);
        if (action->kind != ACTION_PRINT && action->kind != ACTION_EXPECT && action->kind != ACTION_OUTPUT)
            block->items[kept++] = action;
    }
    block->count = kept;
}

void model_silence(Model *model) {
    silence_block(&model->step);
    EACH (trigger, model->triggers)
        silence_block(&trigger->body);
}
