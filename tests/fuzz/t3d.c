// The .t3d document: whatever parses is written back unchanged, and can be edited.
#include "fuzz.h"

static void edit(ke_t3d *document, ke_block *actor) {
    ke_span value;
    bool set = ke_block_set(document, actor, "Location", "(X=1)");
    expect(ke_block_get(actor, "Location", &value) == set);
    expect(ke_block_set(document, actor, "Location", NULL));
    expect(!ke_block_get(actor, "Location", &value));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ke_log log = quiet_log();
    ke_t3d *document = ke_t3d_parse("fuzz.t3d", (const char *)data, size, &log);
    expect(!document == (log.errors > 0));
    if (!document) {
        return 0;
    }
    ke_text text = {0};
    ke_block_write(&document->root, &text);
    expect(text.length == document->source.length &&
           memcmp(text.chars, document->source.chars, text.length) == 0);
    ke_encode(&text, document->encoding);
    ke_text_free(&text);
    if (document->actor_count) {
        edit(document, document->actors[0]);
    }
    ke_t3d_free(document);
    return 0;
}
