// C objects as constants of the module. The compiler fills in the ABI's own structs, so their layout
// is stated once, in abi.h; only the pointers in them need LLVM.
#include "compiler/codegen/llvm/emitter.h"

#include <string.h>

Record record_of(Emitter *e, const void *bytes, size_t size) {
    return (Record){e, bytes, size, NEW_ARRAY(e->arena, LLVMValueRef, (size / sizeof(void *)) + 1)};
}

void record_link(Record *record, const void *member, LLVMValueRef target) {
    const size_t offset = (size_t)((const char *)member - (const char *)record->bytes);
    record->links[offset / sizeof(void *)] = target ? target : LLVMConstNull(record->e->pointer);
}

void record_link_string(Record *record, const char *const *member) {
    record_link(record, (const void *)member,
                *member ? constant_bytes(record->e, *member, strlen(*member) + 1) : NULL);
}

void record_link_site(Record *record, const CourantSite *member) {
    record_link_string(record, &member->file);
    record_link_string(record, &member->text);
}

void record_link_text(Record *record, const CourantText *member) {
    Record pieces = record_of(record->e, member->pieces, (size_t)member->count * sizeof *member->pieces);
    for (int i = 0; i < member->count; i++) {
        record_link_string(&pieces, &member->pieces[i].text);
        record_link_string(&pieces, &member->pieces[i].flags);
    }
    record_link(record, (const void *)&member->pieces, record_finish(&pieces));
}

LLVMValueRef record_finish(const Record *record) {
    const Emitter *e = record->e;
    if (!record->size)
        return NULL;
    LIST(LLVMValueRef) parts = {0};
    size_t done = 0;
    for (size_t offset = 0; offset < record->size; offset += sizeof(void *)) {
        LLVMValueRef link = record->links[offset / sizeof(void *)];
        if (!link)
            continue;
        PUSH(e->arena, parts,
             LLVMConstStringInContext2(e->context, (const char *)record->bytes + done, offset - done, true));
        PUSH(e->arena, parts, link);
        done = offset + sizeof(void *);
    }
    PUSH(
        e->arena, parts,
        LLVMConstStringInContext2(e->context, (const char *)record->bytes + done, record->size - done, true));
    LLVMValueRef contents = LLVMConstStructInContext(e->context, parts.items, (unsigned)parts.count, true);
    LLVMValueRef global = LLVMAddGlobal(e->module, LLVMTypeOf(contents), "data");
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, sizeof(double));
    return global;
}

LLVMValueRef constant_bytes(Emitter *e, const void *bytes, size_t size) {
    if (!size)
        return NULL;
    LLVMValueRef global = table_get(&e->constants, bytes, size);
    if (!global) {
        const Record record = record_of(e, bytes, size);
        global = record_finish(&record);
        table_put(e->arena, &e->constants, bytes, size, global);
    }
    return global;
}
