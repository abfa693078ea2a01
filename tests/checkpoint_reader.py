"""Reads a checkpoint as docs/checkpoints.md describes it, with none of Courant's code."""

import struct
import zlib

HEADER, LABEL = struct.Struct("<8sIIQ"), struct.Struct("<IIQ")


def records(path):
    """Each record's name, the size of one of its values, and its bytes."""
    data = path.read_bytes()
    magic, version, crc, size = HEADER.unpack_from(data)
    assert (magic, version, size, crc) == (b"COURANT\x1a", 1, len(data), zlib.crc32(data[HEADER.size :]))
    offset = HEADER.size
    while offset < size:
        name_size, value_size, count = LABEL.unpack_from(data, offset)
        start = offset + LABEL.size + name_size
        offset = start + count * value_size
        yield data[start - name_size : start].decode(), value_size, data[start:offset]


def write(path, kept):
    body = b"".join(
        LABEL.pack(len(name.encode()), size, len(values) // size) + name.encode() + values
        for name, size, values in kept
    )
    path.write_bytes(HEADER.pack(b"COURANT\x1a", 1, zlib.crc32(body), HEADER.size + len(body)) + body)


def numbers(path, wanted):
    size, values = next((size, values) for name, size, values in records(path) if name == wanted)
    return struct.unpack(f"<{len(values) // size}{'d' if size == 8 else 'f'}", values)


def state(path):
    """The bits of the clock and of every field and var."""
    return {
        name: values
        for name, _, values in records(path)
        if name.startswith("state ") or name in ("time", "steps", "rejected steps", "draws")
    }
