#include "compiler/commands/lsp/capabilities.h"

#include <string.h>

static const char *const unit_names[] = {
    [UNIT_UTF16] = "utf-16", [UNIT_UTF8] = "utf-8", [UNIT_UTF32] = "utf-32"};

static bool is_word(const json_t *value, const char *word) {
    return json_is_string(value) && strcmp(json_string_value(value), word) == 0;
}

// The editor lists them from its favourite down.
static ColumnUnit choose_unit(const json_t *offered) {
    for (size_t i = 0; i < json_array_size(offered); i++)
        for (int unit = 0; unit < COUNT_OF(unit_names); unit++)
            if (is_word(json_array_get(offered, i), unit_names[unit]))
                return (ColumnUnit)unit;
    return UNIT_UTF16;
}

static bool lists_markdown(const json_t *formats) {
    for (size_t i = 0; i < json_array_size(formats); i++)
        if (is_word(json_array_get(formats, i), "markdown"))
            return true;
    return false;
}

json_t *agree_on_capabilities(Workspace *workspace, const json_t *offered) {
    const json_t *of_text = json_object_get(offered, "textDocument");
    workspace->unit = choose_unit(json_object_get(json_object_get(offered, "general"), "positionEncodings"));
    workspace->shows_markdown =
        lists_markdown(json_object_get(json_object_get(of_text, "hover"), "contentFormat"));
    workspace->nests_symbols = json_is_true(
        json_object_get(json_object_get(of_text, "documentSymbol"), "hierarchicalDocumentSymbolSupport"));

    enum { SYNC_WHOLE_TEXT = 1 };
    json_t *own = json_pack("{s:s, s:{s:b, s:i, s:b}, s:{s:[s]}, s:{s:[s, s]}}", "positionEncoding",
                            unit_names[workspace->unit], "textDocumentSync", "openClose", true, "change",
                            SYNC_WHOLE_TEXT, "save", true, "completionProvider", "triggerCharacters", ".",
                            "signatureHelpProvider", "triggerCharacters", "(", ",");
    static const char *const plain[] = {"hoverProvider", "definitionProvider", "referencesProvider",
                                        "documentSymbolProvider", "documentFormattingProvider"};
    for (int i = 0; i < COUNT_OF(plain); i++)
        json_object_set_new(own, plain[i], json_true());
    return json_pack("{s:o, s:{s:s, s:s}}", "capabilities", own, "serverInfo", "name", "courant", "version",
                     COURANT_VERSION);
}
