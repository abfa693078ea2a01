// What is read from the elements of a set: their own words, their ends, and comprehensions over them.
#include <math.h>
#include <string.h>

#include "compiler/model/builtins.h"

static const char *const end_names[] = {"a", "b", "c", "d", NULL};
static const char *const axis_names[] = {"x", "y", "z", NULL};
static const char *const geometry_names[] = {"length", "area", "volume", "normal", NULL};

// ---- Words ----

bool is_word_of_sets(const Checker *c, const char *name) {
    if (c->model->sets.count && (strcmp(name, "index") == 0 || find_word(name, end_names) >= 0))
        return true;
    if (c->has_places &&
        (strcmp(name, "length") == 0 || (!c->grid_statement && strcmp(name, "position") == 0)))
        return true;
    return c->mesh_statement && (find_word(name, axis_names) >= 0 || find_word(name, geometry_names) >= 0 ||
                                 find_word(name, mesh_set_names) >= 0 ||
                                 find_word(name, (const char *[]){"position", "identity", NULL}) >= 0);
}

// Where nothing else says which set is meant: the mesh's, or the only one that fits; or none.
static int usual_set(const Checker *c, int least_ends) {
    static const int of_mesh[] = {COURANT_VERTICES, COURANT_EDGES, COURANT_EDGES, COURANT_TRIANGLES};
    if (c->mesh_statement)
        return least_ends < COUNT_OF(of_mesh) ? of_mesh[least_ends]
                                              : COURANT_HINGES + c->model->mesh.is_solid;
    int found = COURANT_GRID, count = 0;
    for (int set = COURANT_FIRST_OWN_SET; set < c->model->sets.count; set++) {
        const int ends = c->model->sets.items[set].end_count;
        if (least_ends ? ends >= least_ends : ends == 0) {
            found = set;
            count++;
        }
    }
    return count == 1 ? found : COURANT_GRID;
}

static Value geometry_value(Checker *c, Name name, Geometry geometry) {
    static const int homes[] = {COURANT_EDGES, COURANT_TRIANGLES, COURANT_TETS, COURANT_VERTICES};
    const int first = (int)(geometry == GEOMETRY_NORMAL && c->at.rim ? GEOMETRY_OUTWARD : geometry);
    if (geometry == GEOMETRY_VOLUME && !c->model->mesh.is_solid)
        return error_at(c, name.span,
                        "this mesh is a surface, and has no 'volume'; its elements have an 'area'");
    const int home = c->mesh_statement ? homes[geometry] : usual_set(c, 2);
    const Value value = new_value(c, geometry == GEOMETRY_NORMAL ? vector_shape(3) : (Shape){0, 1, 1});
    for (int i = 0; i < size_of(value); i++)
        value.terms[i] = term_make(
            c->terms, (Term){.kind = TERM_GEOMETRY, .count = first + i, .stagger = courant_on_set(home)});
    return value;
}

// Without a grid or a mesh, only links `within` a distance give particles their places.
static Value position_value(Checker *c, Name name) {
    const Value like = c->mesh_statement ? new_value(c, vector_shape(3)) : first_places(c, name.span);
    if (failed(like) || size_of(like) > COURANT_MAX_AXES)
        return FAILED;
    const CourantStagger home = c->mesh_statement ? courant_on_set(COURANT_VERTICES) : place_of(like).stagger;
    const Value position = new_value(c, like.shape);
    for (int axis = 0; axis < size_of(position); axis++)
        position.terms[axis] = term_make(c->terms, (Term){.kind = TERM_REST, .axis = axis, .stagger = home});
    return position;
}

Value word_of_sets(Checker *c, Name name) {
    if (strcmp(name.text, "index") == 0)
        return scalar(
            c, term_make(c->terms, (Term){.kind = TERM_INDEX, .stagger = courant_on_set(usual_set(c, 0))}));
    if (find_word(name.text, end_names) >= 0)
        return error_at(c, name.span,
                        "'%s' is an end of an element; name what to read there, as in %s.pos, or declare it",
                        name.text, name.text);
    if (find_word(name.text, axis_names) >= 0)
        return scalar(c, term_rest(c->terms, find_word(name.text, axis_names)));
    if (find_word(name.text, geometry_names) >= 0)
        return geometry_value(c, name, (Geometry)find_word(name.text, geometry_names));
    if (find_word(name.text, mesh_set_names) >= 0)
        return set_named(c, name) > 0 ? set_value(set_named(c, name)) : FAILED;
    if (strcmp(name.text, "identity") == 0)
        return identity_matrix(c, 3);
    return position_value(c, name);
}

// ---- Ends and members ----

// Beside `param length`, or within `let area = sum(f.area for f in triangles)`, a member is the element's
// own.
static bool means_own_word(Checker *c, Name name) {
    if (!is_word_of_sets(c, name.text) || find_word(name.text, end_names) >= 0)
        return false;
    const Symbol *symbol = local_binding(c, name.text) ? NULL : visible_symbol(c, name.text);
    return symbol && (symbol->progress == UNDER_WAY || !place_of(check_name(c, name)).is_placed);
}

// A def in another file knows the model's fields by way of an element that it is given.
// What is the same at all points gives way to a field or a word of its name, if there is one.
Value check_member_name(Checker *c, Name name) {
    Module *own = c->at.module;
    Binding *locals = c->at.locals;
    const Binding *local = local_binding(c, name.text);
    if (!visible_symbol(c, name.text))
        c->at.module = c->main;
    c->at.locals = NULL;
    if (local && (place_of(local->value).is_placed || !is_known(c, name.text)))
        c->at.locals = locals;
    const Value value = need_numbers(c, means_own_word(c, name) ? word_of_sets(c, name) : check_name(c, name),
                                     name.span, "what is read from an element");
    c->at.module = own;
    c->at.locals = locals;
    return value;
}

static const Term *counting_elements(Checker *c, const Term *term) {
    if (term->kind != TERM_END && term->kind != TERM_COLLECT)
        return term;
    Term marked = *term;
    marked.counts_elements = true;
    return term_make(c->terms, marked);
}

static Value at_end(Checker *c, Value value, int set, int end) {
    if (failed(value))
        return FAILED;
    const Value there = new_value(c, value.shape);
    for (int i = 0; i < size_of(value); i++)
        there.terms[i] = counting_elements(c, term_at_end(c->terms, value.terms[i], set, end));
    return there;
}

// A model may well have a param c, and then c.pos still has only one meaning.
bool names_end(Checker *c, const Expr *member) {
    const char *name = member->left->kind == EXPR_NAME ? member->left->name.text : "";
    if (!c->model->sets.count || find_word(name, end_names) < 0 || local_binding(c, name))
        return false;
    return !visible_symbol(c, name) || find_word(member->name.text, axis_names) < 0;
}

Value check_end(Checker *c, const Expr *member) {
    const int end = find_word(member->left->name.text, end_names);
    return at_end(c, check_member_name(c, member->name), usual_set(c, end + 1), end);
}

const Term *read_from_element(Checker *c, Member element, const Term *term) {
    return term_make(c->terms, (Term){.kind = TERM_STORED,
                                      .stagger = courant_on_set(element.set),
                                      .site = (uint64_t)element.comprehension,
                                      .arity = 1,
                                      .arguments = {term}});
}

Value member_of_element(Checker *c, Member element, Name name) {
    const ElementSet *set = element.set ? &c->model->sets.items[element.set] : &(ElementSet){0};
    const int end = element.end == COURANT_NONE && set->end_count ? find_word(name.text, end_names) : -1;
    if (end >= set->end_count)
        return error_at(c, name.span, "each of the %s has only %d ends, and so no '%s'", set->name,
                        set->end_count, name.text);
    if (end >= 0) {
        element.end = end;
        return (Value){.kind = VALUE_ELEMENT, .member = element};
    }
    Value value = check_member_name(c, name);
    if (element.end != COURANT_NONE)
        value = at_end(c, value, element.set, element.end);
    if (failed(value))
        return FAILED;
    const Value read = new_value(c, value.shape);
    for (int i = 0; i < size_of(read); i++)
        read.terms[i] = read_from_element(c, element, value.terms[i]);
    return read;
}

// ---- Comprehensions ----

// What a comprehension has that is not read from its element belongs to the point outside it.
typedef struct Closing {
    Checker *c;
    Member over;
    int end; // that is that point, among incident elements
    Table done;
    int inner; // the comprehension of the pairs that the term is for, if any
} Closing;

static const Term *closed(Closing *closing, const Term *term);

static const Term *closed_parts(Closing *closing, const Term *term) {
    Term copy = *term;
    const int outer = closing->inner;
    closing->inner = term->kind == TERM_NEAR ? (int)term->site : outer;
    bool all_closed = true;
    for (int i = term->kind == TERM_SAMPLE; all_closed && i < term->arity; i++) {
        copy.arguments[i] = closed(closing, term->arguments[i]);
        all_closed = copy.arguments[i] != NULL;
    }
    closing->inner = outer;
    if (!all_closed)
        return NULL;
    return closing->over.is_incident ? term_make(closing->c->terms, copy) : term;
}

// Gives null if the term needs a point outside, and the element has no end there.
static const Term *closed(Closing *closing, const Term *term) {
    Checker *c = closing->c;
    if (!(term->traits & HAS_ELEMENT)) {
        if (!term->place.is_placed)
            return term;
        return closing->over.is_incident ? term_at_end(c->terms, term, closing->over.set, closing->end)
                                         : NULL;
    }
    if (term->kind == TERM_STORED && term->site)
        return (int)term->site == closing->over.comprehension || (int)term->site == closing->inner ? term
                                                                                                   : NULL;
    const Term *known = table_get(&closing->done, &term->id, sizeof term->id);
    if (known || (term->kind != TERM_OPERATION && term->kind != TERM_SAMPLE && term->kind < TERM_NEAR))
        return known;
    known = closed_parts(closing, term);
    if (known)
        table_put(c->arena, &closing->done, &term->id, sizeof term->id, known);
    return known;
}

bool makes_pairs(Checker *c, Member over, const Term *term) {
    return over.near || !closed(&(Closing){.c = c, .over = over}, term);
}

static const Term *refuse_bare_value(Checker *c, Span span) {
    error_at(c, span,
             "this has a value at every point that is not read from its element; write that as in e.length "
             "or e.a.pos");
    return NULL;
}

static const Term *join_end(Checker *c, CourantReduce reduce, const Term *total, const Term *sum) {
    if (reduce == COURANT_REDUCE_SUM)
        return term_plus(c->terms, total, sum);
    Term extreme = *sum;
    extreme.reduce = reduce;
    return term_binary(c->terms, reduce == COURANT_REDUCE_MIN ? OP_MIN : OP_MAX, total,
                       term_make(c->terms, extreme));
}

static const Term *reduce_over_incident(Checker *c, Member over, CourantReduce reduce, const Term *term,
                                        Span span) {
    const double extreme = reduce == COURANT_REDUCE_MIN ? INFINITY : -INFINITY;
    const Term *total = term_number(c->terms, reduce == COURANT_REDUCE_SUM ? 0 : extreme);
    for (int end = 0; end < c->model->sets.items[over.set].end_count; end++) {
        const Term *each = closed(&(Closing){.c = c, .over = over, .end = end}, term);
        if (!each)
            return refuse_bare_value(c, span);
        total =
            join_end(c, reduce, total, counting_elements(c, term_collected(c->model, each, over.set, end)));
    }
    return total;
}

// Among elements with ends, a value on those same elements has most likely just lost its `e.`.
static bool seems_a_slip(const Checker *c, Member over, const Term *pairs) {
    const int home = courant_set_of(pairs->place.stagger);
    const ElementSet *sets = c->model->sets.items;
    return !over.near && !(pairs->traits & HAS_ELEMENT) && sets[over.set].end_count && sets[home].end_count;
}

const Term *reduce_over_set(Checker *c, Member over, CourantReduce reduce, const Term *term, Span span) {
    if (over.is_incident)
        return reduce_over_incident(c, over, reduce, term, span);
    if (makes_pairs(c, over, term)) {
        const Term *pairs = reduce_over_pairs(c, over, reduce, term, span);
        return pairs && seems_a_slip(c, over, pairs) ? refuse_bare_value(c, span) : pairs;
    }
    return term_make(c->terms, (Term){.kind = TERM_REDUCE,
                                      .reduce = reduce,
                                      .counts_elements = reduce == COURANT_REDUCE_SUM,
                                      .stagger = courant_on_set(over.set),
                                      .wall = NO_WALL,
                                      .arity = 1,
                                      .arguments = {term}});
}
