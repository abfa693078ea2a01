#include "runtime/io/picture/lettering.h"

#include <math.h>
#include <stdlib.h>

// stb_truetype leaves out what it has no memory for, so the canvas is told.
static void *allocate(size_t size, Canvas *canvas) {
    void *memory = malloc(size);
    canvas->out_of_memory |= !memory;
    return memory;
}

#define STBTT_malloc(size, canvas) allocate(size, canvas)
#define STBTT_free(memory, canvas) ((void)(canvas), free(memory))
#define STBTT_assert(condition) ((void)0) // some fire on a failed allocation, and would abort
#define STBTT_STATIC                      // a program that embeds a model may have a copy of its own
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

__asm__(".pushsection .rodata.courant_font, \"a\"\n"
        ".globl courant_font\n"
        ".hidden courant_font\n"
        "courant_font: .incbin \"" COURANT_FONT "\"\n"
        ".popsection");
extern const unsigned char courant_font[] __attribute__((visibility("hidden")));

// Up to this width stb_truetype keeps a glyph's scanline on the stack, and beyond it does not check malloc.
enum { MAX_GLYPH = 64 };

typedef struct Font {
    stbtt_fontinfo face;
    float scale; // from the font's units to pixels
} Font;

// Only finds the font's tables, so it is cheap enough to do for each piece of text.
static Font open_font(int size, Canvas *canvas) {
    Font font = {.face.userdata = canvas};
    stbtt_InitFont(&font.face, courant_font, 0);
    font.scale = stbtt_ScaleForMappingEmToPixels(&font.face, (float)size);
    return font;
}

// Moves `*text` past one character. A sequence that was cut short gives the font's empty box.
static int next_glyph(const Font *font, const char **text) {
    const int lead = (unsigned char)*(*text)++;
    int code = lead, following = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    if (following > 0)
        code &= 0x3f >> following;
    for (; following > 0 && (**text & 0xc0) == 0x80; following--)
        code = code << 6 | (*(*text)++ & 0x3f);
    return following == 0 ? stbtt_FindGlyphIndex(&font->face, code) : 0;
}

static float advance(const Font *font, int glyph) {
    int units = 0;
    stbtt_GetGlyphHMetrics(&font->face, glyph, &units, NULL);
    return font->scale * (float)units;
}

int lettering_width(const char *text, int size) {
    const Font font = open_font(size, NULL);
    float width = 0;
    while (*text)
        width += advance(&font, next_glyph(&font, &text));
    return (int)ceilf(width);
}

static void draw_glyph(Canvas *canvas, const Font *font, int glyph, float position, Lettering lettering) {
    const float whole = floorf(position), shift = position - whole;
    int left, top, right, bottom;
    stbtt_GetGlyphBitmapBoxSubpixel(&font->face, glyph, font->scale, font->scale, shift, 0, &left, &top,
                                    &right, &bottom);
    const int width = right - left, height = bottom - top;
    if (width > MAX_GLYPH || height > MAX_GLYPH)
        return;
    uint8_t cover[MAX_GLYPH][MAX_GLYPH] = {0};
    stbtt_MakeGlyphBitmapSubpixel(&font->face, &cover[0][0], width, height, MAX_GLYPH, font->scale,
                                  font->scale, shift, 0, glyph);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            const int along = (int)whole + left + column, down = top + row;
            const int x = lettering.upward ? down : along, y = lettering.upward ? -along : down;
            canvas_blend(canvas, lettering.x + x, lettering.y + y, colour_grey(0), cover[row][column]);
        }
}

void lettering_draw(Canvas *canvas, const char *text, Lettering lettering) {
    lettering.x *= canvas->zoom;
    lettering.y *= canvas->zoom;
    lettering.size *= canvas->zoom;
    const Font font = open_font(lettering.size, canvas);
    float position = (float)round(-lettering.anchor * lettering_width(text, lettering.size));
    while (*text) {
        const int glyph = next_glyph(&font, &text);
        draw_glyph(canvas, &font, glyph, position, lettering);
        position += advance(&font, glyph);
    }
}
