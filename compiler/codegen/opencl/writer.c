#include "compiler/codegen/opencl/writer.h"

static void add_text(Arena *arena, Letters *letters, const char *text) {
    for (; *text; text++)
        PUSH(arena, *letters, *text);
}

void letters_add(Arena *arena, Letters *letters, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_text(arena, letters, arena_vformat(arena, format, arguments));
    va_end(arguments);
}

const char *letters_text(Arena *arena, Letters letters) {
    return letters.count ? arena_text(arena, letters.items, (size_t)letters.count) : "";
}

void write_line(Writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vformat(w->arena, format, arguments);
    va_end(arguments);
    letters_add(w->arena, &w->body, "%*s%s\n", 4 * (w->depth + 1), "", line);
}

void open_brace(Writer *w, const char *heading) {
    write_line(w, "%s {", heading);
    w->depth++;
}

void close_brace(Writer *w) {
    w->depth--;
    write_line(w, "}");
}

// ---- Names ----

const char *type_name(IrType type) {
    static const char *const names[] = {
        [IR_BOOL] = "bool", [IR_I64] = "long", [IR_F64] = "wide", [IR_F32] = "float"};
    return names[type];
}

const char *array_name(Writer *w, const IrArray *array, bool writes) {
    DeviceLaunch *launch = w->launch;
    int place = 0;
    while (place < launch->buffers.count && launch->buffers.items[place] != array->buffer)
        place++;
    if (place == launch->buffers.count) {
        PUSH(w->arena, launch->buffers, array->buffer);
        PUSH(w->arena, launch->footprints, (CourantFootprint){0});
    }
    launch->footprints.items[place].writes |= writes;
    return arena_format(w->arena, "a%d", place);
}

const char *number_name(Writer *w, const IrExpr *number) {
    const char *name = table_get(&w->number_names, &number->id, sizeof number->id);
    if (name)
        return name;
    name = arena_format(w->arena, "%sn%d", number->type == IR_BOOL ? "(bool)" : "", w->launch->numbers.count);
    PUSH(w->arena, w->launch->numbers, number);
    table_put(w->arena, &w->number_names, &number->id, sizeof number->id, name);
    return name;
}

const char *index_text(const Writer *w, Offset offset) {
    return arena_format(w->arena, "AT(%d, %d, %d)", offset.along[0], offset.along[1], offset.along[2]);
}

// ---- The heading ----

// A kernel cannot take a bool.
static IrType passed_type(const IrExpr *number) {
    return number->type == IR_BOOL ? IR_I64 : number->type;
}

static void add_arrays(const Writer *w, bool are_apart, Letters *text) {
    for (int i = 0; i < w->launch->footprints.count; i++)
        letters_add(w->arena, text, ",\n        global %sreal *%sa%d",
                    w->launch->footprints.items[i].writes ? "" : "const ", are_apart ? "restrict " : "", i);
    for (int i = 0; i < w->launch->joint_tables.count; i++)
        letters_add(w->arena, text, ",\n        global const int *restrict t%d", i);
}

static void add_numbers(const Writer *w, Letters *text) {
    const IrExprList numbers = w->launch->numbers;
    for (int i = 0; i < numbers.count && i < COURANT_DIRECT_NUMBERS; i++)
        letters_add(w->arena, text, ",%sconst %s n%d", i % 6 ? " " : "\n        ",
                    type_name(passed_type(numbers.items[i])), i);
    letters_add(w->arena, text, "%s) {\n",
                numbers.count > COURANT_DIRECT_NUMBERS ? ", global const ulong *more" : "");
    for (int i = COURANT_DIRECT_NUMBERS; i < numbers.count; i++) {
        const char *type = type_name(passed_type(numbers.items[i]));
        letters_add(w->arena, text, "    const %s n%d = unpack_%s(more[%d]);\n", type, i, type,
                    i - COURANT_DIRECT_NUMBERS);
    }
}

const char *kernel_text(Writer *w, bool are_apart) {
    static const char codes[] = {
        [IR_I64] = COURANT_NUMBER_INTEGER, [IR_F64] = COURANT_NUMBER_DOUBLE, [IR_F32] = COURANT_NUMBER_FLOAT};
    Letters types = {0};
    EACH (number, w->launch->numbers)
        PUSH(w->arena, types, codes[passed_type(*number)]);
    w->launch->abi.number_types = letters_text(w->arena, types);
    Letters text = {0};
    letters_add(w->arena, &text, "(FRAME");
    add_arrays(w, are_apart, &text);
    add_numbers(w, &text);
    letters_add(w->arena, &text, "%s}\n", letters_text(w->arena, w->body));
    return letters_text(w->arena, text);
}
