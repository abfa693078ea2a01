#include "compiler/commands/view/portrait.h"

#include "runtime/device/arrays.h"
#include "runtime/io/picture/picture.h"
#include "runtime/io/points.h"

static void take_angle(const json_t *wish, const char *key, bool *is_given, double *angle) {
    *is_given |= json_is_number(json_object_get(wish, key));
    *angle = json_number_or(wish, key, *angle);
}

static json_t *describe_canvas(const Canvas *canvas, Bytes *levels) {
    json_t *answer = json_pack("{s:s, s:i, s:i, s:I}", "kind", "picture", "width", canvas->width, "height",
                               canvas->height, "first", (json_int_t)(levels->size / sizeof(uint16_t)));
    for (int64_t i = 0; i < (int64_t)canvas->width * canvas->height; i++) {
        const Colour colour = canvas->pixels[i];
        bytes_add(levels, (const uint8_t[]){colour.red, colour.green, colour.blue, UINT8_MAX}, 4);
    }
    return answer;
}

json_t *portray(const Run *run, const Frame *frame, const json_t *wish, Bytes *levels) {
    if (!json_object_get(wish, "width"))
        return json_object();
    for (const FrameItem *item = frame->items; item < frame->items + frame_total_count(frame); item++) {
        const CourantBox all = domain_points(&run->domain, item->stagger);
        if (item_is_array(item))
            storage_fetch(&run->storage, &item->array, &all);
    }
    Frame turned = *frame;
    take_angle(wish, "azimuth", &turned.style.has_azimuth, &turned.style.azimuth);
    take_angle(wish, "elevation", &turned.style.has_elevation, &turned.style.elevation);
    turned.style.has_range &= !json_is_true(json_object_get(wish, "ignores_range"));
    Error error = {0};
    Canvas canvas = {0};
    Picture *picture = picture_create(&turned, PICTURE_STILL, &error);
    json_t *answer = picture && picture_draw(picture, &turned, &canvas, &error)
                         ? describe_canvas(&canvas, levels)
                         : json_pack("{s:o}", "error", json_of_text(error.message));
    canvas_free(&canvas);
    if (picture)
        picture_free(picture);
    return answer;
}
