// The arrays and tables that the runtime fills from files.
#include "compiler/lower/lowering.h"

static IrArray *add_input(Lowering *l, const Input *input, IrArray *array, CourantStagger stagger) {
    IrInput lowered = {.abi = input->abi, .array = array, .real_folder = input->real_folder};
    lowered.abi.site = site_of(l, input->span);
    lowered.abi.folder = input->folder;
    lowered.abi.stagger = stagger;
    PUSH(l->arena, l->program->inputs, lowered);
    PUSH(l->arena, l->inputs, input);
    return array;
}

void house_inputs(Lowering *l) {
    l->program->abi.table_count = l->model->table_count;
    EACH (input, l->model->inputs) {
        const bool is_field = (*input)->abi.kind == COURANT_INPUT_FIELD;
        add_input(l, *input, is_field ? l->own[(*input)->term->quantity->id].array : NULL, 0);
    }
}

// Interpolating from cells would smooth what the file may hold for these very points.
const IrExpr *lower_input_on(Lowering *l, const Input *input, CourantStagger stagger) {
    for (int i = 0; i < l->inputs.count; i++)
        if (l->inputs.items[i] == input && l->program->inputs.items[i].abi.stagger == stagger)
            return ir_load(l->ir, l->program->inputs.items[i].array, (Offset){0});
    IrArray *array = ir_new_array(l->ir, "loaded");
    array->is_persistent = true;
    return ir_load(l->ir, add_input(l, input, array, stagger), (Offset){0});
}

static int slot_with(Lowering *l, const Term *term) {
    const int slot = term ? ir_new_slot(l->ir) : COURANT_NONE;
    if (term)
        emit_set(l, slot, lower_number(l, term));
    return slot;
}

void name_inputs(Lowering *l) {
    for (int i = 0; i < l->inputs.count; i++) {
        const Input *input = l->inputs.items[i];
        CourantInput *abi = &l->program->inputs.items[i].abi;
        abi->path = lower_string(l, &input->path);
        abi->name = lower_string(l, &input->name);
        abi->key = lower_string(l, &input->key);
        abi->frame_slot = slot_with(l, input->frame);
        abi->missing_slot = slot_with(l, input->missing);
    }
}

void mark_excluded(Lowering *l) {
    EACH (input, l->program->inputs) {
        if (!input->array)
            continue;
        IrSweep sweep = {.extent = own_extent(l, input->abi.stagger)};
        add_store(l, &sweep, input->array, (Offset){0}, is_excluded(l, at_points(l, input->abi.stagger)));
        emit_sweep(l, sweep);
    }
}
