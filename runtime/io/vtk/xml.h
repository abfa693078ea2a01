// The parts of VTK's XML files. Numbers are spelt the same in every locale.
#pragma once

#include <stdint.h>

#include "runtime/io/outflow.h"

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define XML_BYTE_ORDER "LittleEndian"
#else
#define XML_BYTE_ORDER "BigEndian"
#endif

// Whether it is UTF-8, with no character that XML forbids.
bool xml_can_hold(const char *text);

// Each adds ` name="value"`. What XML cannot hold becomes U+FFFD.
void xml_add_text(Bytes *tag, const char *name, const char *value);
void xml_add_numbers(Bytes *tag, const char *name, const double *values, int count);

typedef enum XmlType { XML_DOUBLE, XML_FLOAT, XML_BYTE, XML_INTEGER } XmlType;

// A DataArray element, whose values go out in base64 as they come.
typedef struct XmlArray {
    Outflow *outflow;
    XmlType type;
    size_t size;
    unsigned char bytes[3 * 1024]; // whole values, and whole groups of three bytes
} XmlArray;

typedef struct XmlArrayForm {
    const char *name;
    XmlType type;
    int components;
    int64_t tuples;
} XmlArrayForm;

void xml_array_begin(XmlArray *array, Outflow *outflow, XmlArrayForm form);
void xml_array_add(XmlArray *array, double value);
void xml_array_end(XmlArray *array);
