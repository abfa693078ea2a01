// Walls and periodic copies that follow each other, as the parts of one kernel. Each is too thin to be worth
// a launch of its own.
#include "compiler/codegen/opencl/writer.h"

static bool is_part(Ir *ir, const IrStmt *stmt) {
    if (stmt->kind != IR_SWEEP)
        return stmt->kind == IR_WRAP;
    return stmt->sweep.is_on_wall && !stmt->sweep.extent.set && !stmt->sweep.reductions.count &&
           !needs_host(device_nodes(ir, stmt));
}

int count_walls(Ir *ir, IrStmt *const *stmts, int count) {
    int found = 0;
    while (found < count && found < COURANT_MAX_PARTS && is_part(ir, stmts[found]))
        found++;
    return found;
}

static const char *corner_text(const Writer *w, const CourantBound bounds[MAX_AXES], int absent) {
    Letters text = {0};
    for (int axis = 0; axis < MAX_AXES; axis++) {
        if (axis >= w->program->abi.axis_count)
            letters_add(w->arena, &text, "%d, ", absent);
        else if (bounds[axis].from_end)
            letters_add(w->arena, &text, "CELLS(%d)%+d, ", axis, bounds[axis].offset);
        else
            letters_add(w->arena, &text, "%d, ", bounds[axis].offset);
    }
    return arena_format(w->arena, "(int4)(%s0)", letters_text(w->arena, text));
}

static void write_copy(Writer *w, const IrStmt *stmt) {
    static const char *const images[] = {"wrapped(i, CELLS(0)), j, k", "i, wrapped(j, CELLS(1)), k",
                                         "i, j, wrapped(k, CELLS(2))"};
    const char *array = array_name(w, stmt->array, true);
    write_line(w, "%s[AT(0, 0, 0)] = %s[POINT(%s)];", array, array, images[stmt->axis]);
}

static void write_part(Writer *w, const IrStmt *stmt, int index) {
    const IrSweep *sweep = &stmt->sweep;
    w->value_names = (Table){0};
    open_brace(w, arena_format(w->arena, "if (IS_PART(%d))", index));
    write_line(w, "const Wall wall = wall_within(frame, %s, %s);", corner_text(w, sweep->extent.low, 0),
               corner_text(w, sweep->extent.high, 1));
    declare_alarms(w, sweep);
    open_brace(w, "EACH_POINT_OF(wall)");
    if (stmt->kind == IR_WRAP)
        write_copy(w, stmt);
    write_values(w, device_nodes(&w->program->ir, stmt));
    write_stores(w, sweep);
    close_brace(w);
    write_alarms(w, sweep);
    close_brace(w);
}

void write_walls(Writer *w, IrStmt *const *stmts, int count) {
    IrSweep *whole = &w->launch->whole;
    CourantExtent *parts = NEW_ARRAY(w->arena, CourantExtent, count);
    *whole = (IrSweep){.extent = stmts[0]->sweep.extent, .is_on_wall = true};
    for (int i = 0; i < count; i++) {
        write_part(w, stmts[i], i);
        parts[i] = stmts[i]->sweep.extent;
        whole->extent = extent_hull(whole->extent, &parts[i]);
        EACH (store, stmts[i]->sweep.stores)
            PUSH(w->arena, whole->stores, *store);
    }
    w->launch->abi.parts = parts;
    w->launch->abi.part_count = count;
    plan_rounds(w->program, stmts, count, &w->launch->abi);
}
