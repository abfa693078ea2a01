// The rows of panels in a picture of fields, each with a title and perhaps a colour bar.
#pragma once

#include "runtime/io/picture/axes.h"

enum { PANEL_MOST_ASPECT = 6 }; // a thinner domain is stretched

typedef struct Layout {
    int count;
    int width, height; // of the data in a panel
    bool has_bars;
    const char *title; // the model's own, or null
} Layout;

typedef struct Panel {
    Rect area, bar;
    int right; // where its text must end
} Panel;

// For data whose width is `aspect` times its height.
Layout panels_lay_out(const Frame *frame, int count, double aspect);

bool panels_begin(Canvas *canvas, const Frame *frame, const Layout *layout, Error *error);
Panel panel_at(const Layout *layout, int index);

void panel_draw_bar(Canvas *canvas, const Panel *panel, const ColourMap *map, Range range);

// The usual title is `subject`, then `place`, which may be empty, then the frame's instant.
void panel_draw_title(Canvas *canvas, const Panel *panel, const Layout *layout, const Frame *frame,
                      const char *subject, const char *place);
