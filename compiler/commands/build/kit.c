#include "compiler/commands/build/kit.h"

#define EMBED(name, path)                                                                                    \
    __asm__(".pushsection .rodata." #name ", \"a\"\n" #name ": .incbin \"" path "\"\n" #name                 \
            "_end: .byte 0\n.popsection");                                                                   \
    extern const char name[] __attribute__((visibility("hidden"))),                                          \
        name##_end[] __attribute__((visibility("hidden")))

EMBED(kit_archive, KIT_RUNTIME);
EMBED(kit_interface, "runtime/include/courant.h");

FileData kit_runtime(void) {
    return (FileData){kit_archive, (size_t)(kit_archive_end - kit_archive)};
}

const char *kit_header(void) {
    return kit_interface;
}

// Distributions do not compile their static libraries to go into shared ones.
Strings kit_libraries(Arena *arena, bool is_shared, bool draws, bool reads) {
    const char *pictures = is_shared ? KIT_SHARED_PICTURE_LIBS : KIT_STATIC_PICTURE_LIBS;
    const char *inputs = is_shared ? KIT_SHARED_INPUT_LIBS : KIT_STATIC_INPUT_LIBS;
    const char *others = is_shared ? KIT_SHARED_LIBS : KIT_STATIC_LIBS;
    return text_words(arena, arena_format(arena, "%s -pthread -Wl,--as-needed %s %s %s", KIT_LINK_FLAGS,
                                          draws ? pictures : "", reads ? inputs : "", others));
}
