// Digs a crater in front of a walker, and bakes the result. Usage: crater LEVEL FOLDER

#include <heightforge.h>
#include <stdio.h>
#include <stdlib.h>

static HfLevel *level;

static void check(bool is_done) {
    if (is_done) return;
    const HfNotice *error = hf_level_error(level);
    fprintf(stderr, "%s error at line %u: %s\n", error->kind, error->line, error->message);
    hf_level_free(level);
    exit(1);
}

// An engine would upload each surface here, and keep it under its item's key.
static void update(void) {
    const HfPatch *patch;
    check(hf_level_update(level, 0, &patch));
    size_t triangles = 0;
    for (size_t at = 0; at < patch->item_count; at++) {
        const HfItem *item = &patch->items[at];
        for (size_t i = 0; i < item->surface_count; i++) triangles += item->surfaces[i].index_count / 3;
    }
    printf("%zu items to upload, with %zu triangles\n", patch->item_count, triangles);
}

static void walk(void) {
    const float from[3] = {-12, 0, 0}, to[3] = {12, 0, 0};
    const HfGroundPoint *ground;
    size_t corners;
    check(hf_level_ground_at(level, 0, 0, &ground));
    check(hf_level_find_path(level, from, to, NULL, NULL, &corners));
    if (ground) printf("The middle is %s at %.1f m, ", ground->material, ground->position[1]);
    printf("and the way across has %zu corners\n", corners);
}

int main(int count, char **arguments) {
    if (count != 3) return fputs("Usage: crater LEVEL FOLDER\n", stderr), 2;
    level = hf_level_new();
    check(hf_level_open(level, arguments[1], NULL));
    update();
    walk();

    const char *crater = "{\"terrain\": {\"insert\": {\"item\": {\"circle\": "
                         "{\"radius\": 4, \"skirt\": 1, \"height\": -3, \"mode\": \"add\"}}}}}";
    check(hf_level_apply(level, crater, HF_STEP_NEW));
    update();
    walk();

    const char *text;
    check(hf_level_text(level, &text));
    check(hf_level_bake(level, NULL, arguments[2], NULL, NULL));
    printf("Baked this level:\n%s", text);
    hf_level_free(level);
    return 0;
}
