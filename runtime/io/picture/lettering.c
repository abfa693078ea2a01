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

enum { NO_CHARACTER = -1 };

// Moves `*text` past one character, or past a sequence that was cut short.
static int next_character(const char **text) {
    const int lead = (unsigned char)*(*text)++;
    int code = lead, following = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    if (following > 0)
        code &= 0x3f >> following;
    for (; following > 0 && (**text & 0xc0) == 0x80; following--)
        code = code << 6 | (*(*text)++ & 0x3f);
    return following == 0 ? code : NO_CHARACTER;
}

// Glyph 0 is the font's empty box.
static int glyph_of(const Font *font, int code) {
    return code == NO_CHARACTER ? 0 : stbtt_FindGlyphIndex(&font->face, code);
}

static int next_glyph(const Font *font, const char **text) {
    return glyph_of(font, next_character(text));
}

bool lettering_check(const char *text, Error *error) {
    const Font font = open_font(1, NULL);
    while (*text) {
        const char *start = text;
        const int code = next_character(&text);
        if (glyph_of(&font, code) != 0)
            continue;
        if (code < 0xa0) // a control character, or no character at all
            return fail(error, STATUS_BAD_INPUT, "the byte 0x%02X is drawn as a box in a picture",
                        (unsigned char)*start);
        return fail(error, STATUS_BAD_INPUT,
                    "the font of pictures has no '%.*s' (U+%04X), so it is drawn as a box",
                    (int)(text - start), start, (unsigned)code);
    }
    return true;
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

// ---- At any angle ----

// The font's second axis points up, and the canvas's down.
static void turn_point(stbtt_vertex_type *x, stbtt_vertex_type *y, Dot heading) {
    const Dot turned = {*x * heading.x + *y * heading.y, *y * heading.x - *x * heading.y};
    *x = (stbtt_vertex_type)lround(turned.x);
    *y = (stbtt_vertex_type)lround(turned.y);
}

// Its outline is turned, which keeps it as sharp as level text. `origin` is in pixels.
static void draw_turned_glyph(Canvas *canvas, const Font *font, int glyph, Dot origin, Dot heading) {
    stbtt_vertex *outline = NULL;
    const int count = stbtt_GetGlyphShape(&font->face, glyph, &outline);
    Range across = RANGE_EMPTY, down = RANGE_EMPTY;
    for (int i = 0; i < count; i++) {
        turn_point(&outline[i].x, &outline[i].y, heading);
        turn_point(&outline[i].cx, &outline[i].cy, heading);
        const bool is_curve = outline[i].type == STBTT_vcurve;
        for (int j = 0; j <= is_curve; j++) {
            range_include(&across, origin.x + (double)font->scale * (j ? outline[i].cx : outline[i].x));
            range_include(&down, origin.y - (double)font->scale * (j ? outline[i].cy : outline[i].y));
        }
    }
    if (count > 0 && fmax(range_width(across), range_width(down)) <= MAX_GLYPH - 2) {
        const int left = (int)floor(across.low), top = (int)floor(down.low);
        uint8_t cover[MAX_GLYPH][MAX_GLYPH] = {0};
        stbtt_Rasterize(&(stbtt__bitmap){MAX_GLYPH, MAX_GLYPH, MAX_GLYPH, &cover[0][0]}, 0.35F, outline,
                        count, font->scale, font->scale, (float)(origin.x - left), (float)(origin.y - top), 0,
                        0, 1, canvas);
        for (int row = 0; row < MAX_GLYPH; row++)
            for (int column = 0; column < MAX_GLYPH; column++)
                canvas_blend(canvas, left + column, top + row, colour_grey(0), cover[row][column]);
    }
    stbtt_FreeShape(&font->face, outline);
}

void lettering_draw_along(Canvas *canvas, const char *text, int size, Dot middle, Dot heading) {
    size *= canvas->zoom;
    const Font font = open_font(size, canvas);
    const double drop = capital_height * size / 2;
    double position = -lettering_width(text, size) / 2.0;
    while (*text) {
        const int glyph = next_glyph(&font, &text);
        const Dot origin = {canvas->zoom * middle.x + position * heading.x - drop * heading.y,
                            canvas->zoom * middle.y + position * heading.y + drop * heading.x};
        draw_turned_glyph(canvas, &font, glyph, origin, heading);
        position += advance(&font, glyph);
    }
}
