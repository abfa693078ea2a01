// The declarations of sets: `mesh`, `particles` and `links`.
#include <math.h>

#include "compiler/model/builtins.h"

static void add_set(Checker *c, ElementSet set) {
    PUSH(c->arena, c->model->sets, set);
}

// Particles and links are numbered in the order of the text, whichever is needed first.
void survey_sets(Checker *c) {
    EACH (entry, c->main->tree->statements) {
        const Stmt *stmt = *entry;
        if (stmt->kind != STMT_MESH && stmt->kind != STMT_PARTICLES && stmt->kind != STMT_LINKS)
            continue;
        while (c->model->sets.count < COURANT_FIRST_OWN_SET)
            add_set(c, (ElementSet){0});
        c->has_places |= stmt->per_cell || stmt->tolerance;
        if (stmt->kind != STMT_MESH)
            add_set(c, (ElementSet){.name = stmt->name.text,
                                    .span = stmt->span,
                                    .end_count = stmt->tolerance ? 2 : stmt->values.count});
    }
}

Value set_value(int set) {
    return (Value){.kind = VALUE_SET, .member = {.set = set, .end = COURANT_NONE}};
}

int set_named(Checker *c, Name name) {
    const Symbol *symbol = visible_symbol(c, name.text);
    const bool is_own =
        symbol && (symbol->declaration->kind == STMT_PARTICLES || symbol->declaration->kind == STMT_LINKS);
    if (is_own) {
        const Value value = check_name(c, name);
        return value.kind == VALUE_SET ? value.member.set : COURANT_NONE;
    }
    const int set = find_word(name.text, mesh_set_names);
    if (set < 0 || !c->mesh_statement)
        return COURANT_GRID;
    if (c->model->sets.items[COURANT_VERTICES + set].name)
        return COURANT_VERTICES + set;
    error_at(c, name.span, "this mesh is a surface, and has no tets");
    return COURANT_NONE;
}

// ---- The mesh ----

const char *const mesh_set_names[] = {"vertices", "edges", "triangles", "hinges", "tets", NULL};

static const char *const shape_names[] = {"sphere", "rectangle", "box", NULL};
static const char *const shape_parameters[][COURANT_MESH_SIZES + 1] = {
    {"level"}, {"w", "h", "nx", "ny"}, {"w", "h", "d", "nx", "ny", "nz"}};

static bool check_shape(Checker *c, const Expr *call, int shape) {
    MeshPlan *mesh = &c->model->mesh;
    mesh->kind = (CourantMeshKind)(COURANT_MESH_SPHERE + shape);
    mesh->is_solid = mesh->kind == COURANT_MESH_BOX;
    const char *const *parameters = shape_parameters[shape];
    const Expr *arguments[COURANT_MESH_SIZES] = {0};
    if (!match_arguments(c, call, parameters, arguments))
        return false;
    for (int i = 0; parameters[i]; i++) {
        if (!arguments[i])
            return !failed(
                error_at(c, call->span, "'%s' lacks its argument '%s'", call->name.text, parameters[i]));
        const Value value = check_expr(c, arguments[i]);
        const char *what = arena_format(c->arena, "a mesh's '%s'", parameters[i]);
        const bool is_count = parameters[i][0] == 'n' || mesh->kind == COURANT_MESH_SPHERE;
        const Term *size = need_constant(c, value, arguments[i]->span, what);
        if (!size ||
            (is_count && !need_count(c, value, arguments[i]->span, what, parameters[i][0] == 'n', INT32_MAX)))
            return false;
        if (!is_count && !(size->value > 0 && isfinite(size->value)))
            return !failed(error_at(c, arguments[i]->span, "%s must be finite and above 0, but is %g", what,
                                    size->value));
        mesh->sizes[i] = is_count ? rounded_count(c, size, arguments[i]->span) : size;
    }
    return true;
}

static bool check_mesh_source(Checker *c, const Expr *source) {
    const bool is_call = source->kind == EXPR_CALL && !called_def(c, source->name.text);
    const int shape = is_call ? find_word(source->name.text, shape_names) : -1;
    if (is_call && shape < 0)
        return !failed(error_at(c, source->name.span, "unknown shape '%s'%s", source->name.text,
                                suggest_word(c, source->name.text, shape_names)));
    return is_call ? check_shape(c, source, shape) : name_mesh_file(c, source);
}

// Without its mesh, the rest of a model would give only echoes of that mistake.
void check_mesh(Checker *c) {
    static const int end_counts[] = {0, 2, 3, 4, 4};
    const Stmt *stmt = c->mesh_statement;
    if (c->grid_statement) {
        error_at(c, stmt->span, "a model has a grid or a mesh, but not both");
        note_at(c, c->grid_statement->span, "the grid is here");
    }
    c->is_exhausted |= c->grid_statement || !check_mesh_source(c, stmt->value);
    for (int i = 0; i < COUNT_OF(end_counts) - !c->model->mesh.is_solid; i++)
        c->model->sets.items[COURANT_VERTICES + i] = (ElementSet){.name = mesh_set_names[i],
                                                                  .span = stmt->span,
                                                                  .base = i ? COURANT_VERTICES : COURANT_GRID,
                                                                  .end_count = end_counts[i]};
}

// ---- Particles and links ----

// Of seeds or of pairs. What it may read besides is known only once all the statements are.
static bool check_choice(Checker *c, const Stmt *stmt, ElementSet *set) {
    if (!stmt->filter)
        return true;
    set->where = need_scalar(c, check_expr(c, stmt->filter), stmt->filter->span, "a condition");
    if (set->where && set->where->traits & (READS_TIME | READS_CLOCK | HAS_NOISE))
        return !failed(error_at(c, stmt->filter->span,
                                "the %s are chosen once, before the run, so this cannot follow the time",
                                set->name));
    return set->where != NULL;
}

static bool check_seeds(Checker *c, const Stmt *stmt, ElementSet *set) {
    if (!need_grid(c, stmt->span, "seeding particles 'per cell'"))
        return false;
    const Value count = check_expr(c, stmt->value);
    if (!need_count(c, count, stmt->value->span, "the count for each cell", 1, COURANT_MOST_PER_CELL))
        return false;
    set->per_cell = rounded_count(c, count.terms[0], stmt->value->span);
    set->dimensions = c->grid->axis_count;
    return check_choice(c, stmt, set);
}

static bool check_particles(Checker *c, const Stmt *stmt, ElementSet *set) {
    if (stmt->per_cell)
        return check_seeds(c, stmt, set);
    if (stmt->filter)
        return !failed(
            error_at(c, stmt->filter->span,
                     "particles that are only counted have no places for 'where' to choose from; "
                     "seed them in a grid, as in count 4 per cell where ..., or leave 'where' out"));
    const Value count = check_expr(c, stmt->value);
    if (!need_count(c, count, stmt->value->span, "a count of particles", 0, INT32_MAX - COURANT_MAX_LANES))
        return false;
    set->count = rounded_count(c, count.terms[0], stmt->value->span);
    return true;
}

static const Term *check_fixed(Checker *c, const Expr *expr, const char *what) {
    const Term *term = need_scalar(c, check_expr(c, expr), expr->span, what);
    if (!term || !(term->traits & CHANGES))
        return term;
    error_at(c, expr->span,
             "links are made once, before the fields; so %s may use only index, params and a mesh's shape",
             what);
    return NULL;
}

Value first_places(Checker *c, Span use) {
    Symbol *symbol = own_symbol(c->main, "pos");
    const bool is_field = symbol && symbol->declaration->kind == STMT_FIELD;
    return is_field ? resolve_symbol(c, symbol, use) : new_value(c, vector_shape(1));
}

// Particles that are only counted have no places but those that the model gives them. Pins come after
// that, and so may read `position`.
static bool place_particles(Checker *c, const Stmt *links, int number) {
    ElementSet *particles = &c->model->sets.items[number];
    const Value pos = first_places(c, links->place.span);
    if (failed(pos))
        return false;
    if (courant_set_of(place_of(pos).stagger) != number)
        return !failed(error_at(c, links->place.span,
                                "'within' needs to know where the %s began; give them a field 'pos', as in: "
                                "field pos on %s = [random(), random()]",
                                particles->name, particles->name));
    const int axes = c->grid->axis_count;
    if (pos.shape.rank > 1 || size_of(pos) > COURANT_MAX_AXES || (axes && size_of(pos) != axes))
        return !failed(error_at(
            c, links->place.span, "'within' needs 'pos' to be a point with %s, but it is %s",
            axes ? "a coordinate for each of the grid's axes" : "1 to 3 coordinates", describe(c, pos)));
    particles->dimensions = size_of(pos);
    for (int axis = 0; axis < size_of(pos); axis++)
        particles->first_places[axis] = pos.terms[axis]->quantity->definition;
    return true;
}

static bool check_pairs(Checker *c, const Stmt *stmt, ElementSet *set) {
    const Span span = stmt->tolerance->span;
    set->radius = need_constant(c, check_expr(c, stmt->tolerance), span, "the distance");
    if (!set->radius)
        return false;
    if (!(set->radius->value > 0))
        return !failed(error_at(c, span, "the distance must be above 0, but is %g", set->radius->value));
    const bool is_counted = c->model->sets.items[set->base].count != NULL;
    return (!is_counted || place_particles(c, stmt, set->base)) && check_choice(c, stmt, set);
}

static bool check_links(Checker *c, const Stmt *stmt, ElementSet *set) {
    set->base = set_named(c, stmt->place);
    if (set->base == COURANT_NONE)
        return false;
    if (set->base == COURANT_GRID || c->model->sets.items[set->base].end_count)
        return !failed(error_at(c, stmt->place.span,
                                "links join particles, or a mesh's vertices; '%s' is neither",
                                stmt->place.text));
    if (stmt->tolerance)
        return check_pairs(c, stmt, set);
    if (set->end_count < 2 || set->end_count > COURANT_MAX_ENDS)
        return !failed(
            error_at(c, stmt->span, "a link joins 2, 3 or 4 elements, but this names %d", set->end_count));
    for (int end = 0; end < set->end_count; end++) {
        set->ends[end] = check_fixed(c, stmt->values.items[end], "an end");
        if (!set->ends[end])
            return false;
    }
    set->where = stmt->filter ? check_fixed(c, stmt->filter, "their condition") : NULL;
    return set->where || !stmt->filter;
}

Value check_set(Checker *c, const Stmt *stmt) {
    for (int number = COURANT_FIRST_OWN_SET; number < c->model->sets.count; number++) {
        ElementSet *set = &c->model->sets.items[number];
        if (set->span.source == stmt->span.source && set->span.begin == stmt->span.begin)
            return (stmt->kind == STMT_PARTICLES ? check_particles : check_links)(c, stmt, set)
                       ? set_value(number)
                       : FAILED;
    }
    return FAILED; // it is in an imported file, and has been refused there
}

// ---- Functions of a set ----

static Value need_set(Checker *c, const Call *call) {
    if (call->arguments[0]->kind == EXPR_COMPREHENSION)
        return error_at(c, call->arguments[0]->span,
                        "'%s' takes a set; to count some of one, write sum(1 for ...)", call->builtin->name);
    const Value value = check_expr(c, call->arguments[0]);
    if (failed(value) || value.kind == VALUE_SET)
        return value;
    return error_at(c, call->arguments[0]->span,
                    "'%s' takes a set, such as edges or the name of some links, but this is %s",
                    call->builtin->name, describe(c, value));
}

Value builtin_count(Checker *c, const Call *call) {
    const Value set = need_set(c, call);
    if (failed(set))
        return FAILED;
    Member over = set.member;
    const Term *one = term_number(c->terms, 1);
    const Term *count = over.near ? NULL : c->model->sets.items[over.set].count;
    over.comprehension = ++c->comprehension_count;
    if (!count && choose_points(c, &over, one, COURANT_NONE, call->expr->span))
        count = reduce_over_set(c, over, COURANT_REDUCE_SUM, one, call->expr->span);
    return count ? scalar(c, count) : FAILED;
}

Value builtin_incident(Checker *c, const Call *call) {
    Value set = need_set(c, call);
    if (!failed(set) && (set.member.near || !c->model->sets.items[set.member.set].end_count))
        return error_at(c, call->arguments[0]->span,
                        "'incident' takes elements that have ends, such as edges or links");
    set.member.is_incident = true;
    return set;
}
