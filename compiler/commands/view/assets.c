#include "compiler/commands/view/assets.h"

#include <string.h>

#define EMBED(symbol, file)                                                                                  \
    __asm__(".pushsection .rodata." #symbol ", \"a\"\n" #symbol ":\n"                                        \
            ".incbin \"compiler/commands/view/page/" file "\"\n.byte 0\n.popsection");                       \
    extern const char symbol[] __attribute__((visibility("hidden")))

EMBED(view_page, "index.html");
EMBED(view_style, "style.css");
EMBED(view_icon, "icon.svg");
EMBED(view_main, "main.js");
EMBED(view_tools, "tools.js");
EMBED(view_params, "params.js");
EMBED(view_plot, "plot.js");
EMBED(view_panels, "panels.js");
EMBED(view_painters, "painters.js");
EMBED(view_charts, "charts.js");

static const char script[] = "text/javascript; charset=utf-8";

static const Asset assets[] = {
    {"", "text/html; charset=utf-8", view_page},
    {"style.css", "text/css; charset=utf-8", view_style},
    {"icon.svg", "image/svg+xml", view_icon},
    {"main.js", script, view_main},
    {"tools.js", script, view_tools},
    {"params.js", script, view_params},
    {"plot.js", script, view_plot},
    {"panels.js", script, view_panels},
    {"painters.js", script, view_painters},
    {"charts.js", script, view_charts},
};

const Asset *asset_named(const char *name) {
    for (size_t i = 0; i < sizeof assets / sizeof *assets; i++)
        if (strcmp(assets[i].name, name) == 0)
            return &assets[i];
    return NULL;
}
