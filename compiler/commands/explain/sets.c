// A model's meshes, particles and links: their sizes, and what pins their fields.
#include "compiler/commands/explain/page.h"
#include "compiler/commands/explain/sections.h"

static void tell_sizes(const Explanation *explanation) {
    const Domain *domain = &explanation->specimen.course.run.domain;
    const Model *model = explanation->specimen.model;
    for (int set = COURANT_VERTICES; domain->sets && set < domain->set_count; set++)
        if (model->sets.items[set].name)
            page_entry(explanation->arena, model->sets.items[set].name, "%lld",
                       (long long)domain->sets[set].count);
}

// All the components of a field come one after another.
static void tell_pins(Arena *arena, const Model *model, int first) {
    const Quantity *field = model->quantities.items[first];
    Strings values = {0}, slopes = {0};
    for (int i = first; i < model->quantities.count && model->quantities.items[i]->family == field->family;
         i++)
        EACH (pin, model->quantities.items[i]->pins)
            words_add_once(arena, pin->is_slope ? &slopes : &values,
                           arena_format(arena, "%s (%s)", span_quoted(arena, pin->span),
                                        span_where(arena, pin->span, model->source)));
    const bool may_have_rim = courant_set_of(field->place.stagger) == COURANT_VERTICES;
    if (!values.count && !may_have_rim)
        return;
    page_subject(span_text(arena, field->declared));
    EACH (text, values)
        page_entry(arena, "pinned", "%s", *text);
    EACH (text, slopes)
        page_entry(arena, "slope", "%s", *text);
    if (may_have_rim)
        page_entry(arena, values.count || slopes.count ? "elsewhere" : "no condition",
                   "where the mesh has a boundary, it is free or insulated");
}

void explain_sets(const Explanation *explanation) {
    const Model *model = explanation->specimen.model;
    if (!model->sets.count)
        return;
    page_section("Sets");
    tell_sizes(explanation);
    for (int i = 0; i < model->quantities.count; i++) {
        const Quantity *quantity = model->quantities.items[i];
        const bool is_first = i == 0 || model->quantities.items[i - 1]->family != quantity->family;
        if (is_first && courant_set_of(quantity->place.stagger) && is_changing_field(quantity))
            tell_pins(explanation->arena, model, i);
    }
}
