#include "runtime/io/vtk/xml.h"

#include <string.h>

#include "runtime/io/decimal.h"

// ---- Text ----

// In bytes; 0 if the text does not start with a character that XML allows.
static size_t character_size(const char *text) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return bytes[0] >= ' ' || bytes[0] == '\t' || bytes[0] == '\n' || bytes[0] == '\r';
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 0;
    const size_t size = 2 + (size_t)(bytes[0] >= 0xE0) + (size_t)(bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0U) != 0x80)
            return 0;
        code = code << 6U | (bytes[i] & 0x3FU);
    }
    const bool is_forbidden = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return code < least[size] || code > 0x10FFFF || is_forbidden ? 0 : size;
}

bool xml_can_hold(const char *text) {
    while (character_size(text) > 0)
        text += character_size(text);
    return *text == '\0';
}

static void add_escaped(Bytes *tag, const char *text) {
    static const char special[] = "<>&\"\t\n\r";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#9;", "&#10;", "&#13;"};
    while (*text) {
        const size_t size = character_size(text);
        const char *found = strchr(special, *text);
        if (found || size == 0)
            bytes_add_text(tag, found ? entities[found - special] : "&#xFFFD;");
        else
            bytes_add(tag, text, size);
        text += size ? size : 1;
    }
}

static void open_attribute(Bytes *tag, const char *name) {
    bytes_add_text(tag, " ");
    bytes_add_text(tag, name);
    bytes_add_text(tag, "=\"");
}

void xml_add_text(Bytes *tag, const char *name, const char *value) {
    open_attribute(tag, name);
    add_escaped(tag, value);
    bytes_add_text(tag, "\"");
}

void xml_add_numbers(Bytes *tag, const char *name, const double *values, int count) {
    open_attribute(tag, name);
    for (int i = 0; i < count; i++) {
        char number[DECIMAL_SIZE];
        bytes_add_text(tag, i > 0 ? " " : "");
        bytes_add(tag, number, decimal_spell_shortest(values[i], false, number));
    }
    bytes_add_text(tag, "\"");
}

// ---- Arrays ----

static void encode(XmlArray *array) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t padding = (3 - array->size % 3) % 3;
    memset(array->bytes + array->size, 0, padding);
    char text[sizeof array->bytes / 3 * 4];
    size_t length = 0;
    for (const unsigned char *group = array->bytes; group < array->bytes + array->size; group += 3) {
        const unsigned bits = (group[0] * 256U + group[1]) * 256U + group[2];
        for (unsigned digit = 0; digit < 4; digit++)
            text[length++] = digits[bits >> (18 - 6 * digit) & 63U];
    }
    memset(text + length - padding, '=', padding);
    outflow_add(array->outflow, text, length);
    array->size = 0;
}

static inline void add_bytes(XmlArray *array, const void *data, size_t size) {
    memcpy(array->bytes + array->size, data, size);
    array->size += size;
    if (array->size == sizeof array->bytes)
        encode(array);
}

void xml_array_begin(XmlArray *array, Outflow *outflow, XmlArrayForm form) {
    static const struct {
        const char *name;
        size_t size;
    } types[] = {[XML_DOUBLE] = {"Float64", 8},
                 [XML_FLOAT] = {"Float32", 4},
                 [XML_BYTE] = {"UInt8", 1},
                 [XML_INTEGER] = {"Int64", 8}};
    Bytes *tag = &outflow->pending;
    bytes_add_text(tag, "<DataArray");
    xml_add_text(tag, "type", types[form.type].name);
    xml_add_text(tag, "Name", form.name);
    xml_add_numbers(tag, "NumberOfComponents", &(double){form.components}, 1);
    xml_add_numbers(tag, "NumberOfTuples", &(double){(double)form.tuples}, 1);
    bytes_add_text(tag, " format=\"binary\">\n");
    *array = (XmlArray){.outflow = outflow, .type = form.type};
    const uint64_t size = (uint64_t)(form.tuples * form.components) * types[form.type].size;
    add_bytes(array, &size, sizeof size);
}

void xml_array_add(XmlArray *array, double value) {
    if (array->type == XML_BYTE)
        add_bytes(array, &(uint8_t){(uint8_t)value}, 1);
    else if (array->type == XML_INTEGER)
        add_bytes(array, &(int64_t){(int64_t)value}, sizeof(int64_t));
    else if (array->type == XML_FLOAT)
        add_bytes(array, &(float){(float)value}, sizeof(float));
    else
        add_bytes(array, &value, sizeof value);
}

void xml_array_end(XmlArray *array) {
    encode(array);
    outflow_add_text(array->outflow, "\n</DataArray>\n");
}
