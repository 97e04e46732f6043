// Reads all that the library lends, and passes it all that it should refuse, for the sanitizers to watch.

#include <assert.h>
#include <heightforge.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char LEVEL[] =
    "include: [file: hut.level.yaml]\n"
    "terrain: {bounds: [-16, -16, 16, 16], materials: [grass], edits: [heightmap: {file: 'land/*.asc'}]}\n"
    "objects: [{id: trap, at: [9, 9], volume: {radius: 2}, props: {wave: 2}}, {id: rock, model: rock, at: [-9, 9]}]\n"
    "navigation: {radius: 0.5}\n";
static const char HUT[] = "floors: [{y: 1, wall_height: 0, edits: [rect: {from: [0, 0], to: [4, 4]}]}]";
static const char LAND[] = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 32\n0 0\n0 0";

static int32_t read_file(void *user, const char *name, HfSink *sink) {
    if (user) {
        hf_sink_write(sink, user, strlen(user));
        return HF_READ_FAILED;
    }
    const char *text = !strcmp(name, "hut.level.yaml") ? HUT : !strcmp(name, "land/a.asc") ? LAND : NULL;
    if (!text) return HF_READ_MISSING;
    hf_sink_write(sink, text, 5);
    hf_sink_write(sink, text + 5, strlen(text) - 5);
    return HF_READ_DONE;
}

static void list_files(void *user, const char *folder, HfSink *sink) {
    if (!user && !strcmp(folder, "land")) hf_sink_write(sink, "a.asc", 5);
}

static bool cancel(void *user, const char *stage, float done) {
    assert(!user && *stage && done >= 0);
    return false;
}

static void failed_as(const HfLevel *level, const char *kind, const char *words) {
    const HfNotice *error = hf_level_error(level);
    if (strcmp(error->kind, kind) || !strstr(error->message, words)) fprintf(stderr, "%s: %s\n", error->kind, error->message);
    assert(!strcmp(error->kind, kind) && strstr(error->message, words));
}

static void read_floats(const float *values, size_t count) {
    for (size_t at = 0; values && at < count; at++) assert(isfinite(values[at]));
}

static void read_indices(const uint32_t *indices, size_t count, size_t points) {
    for (size_t at = 0; at < count; at++) assert(indices[at] < points);
}

static size_t read_surfaces(const HfSurface *all, size_t count, size_t materials) {
    for (size_t at = 0; at < count; at++) {
        const HfSurface one = all[at];
        assert(one.material < (int32_t)materials && one.positions && one.index_count % 3 == 0);
        read_floats(one.positions, 3 * one.vertex_count);
        read_floats(one.normals, 3 * one.vertex_count);
        read_floats(one.tangents, 4 * one.vertex_count);
        read_floats(one.uvs, 2 * one.vertex_count);
        read_floats(one.uvs2, 2 * one.vertex_count);
        read_indices(one.indices, one.index_count, one.vertex_count);
    }
    return count;
}

static size_t read_shapes(const HfShape *all, size_t count) {
    for (size_t at = 0; at < count; at++) {
        assert((all[at].kind >= HF_SHAPE_KIND_CONVEX) == (all[at].points != NULL));
        read_floats(all[at].points, 3 * all[at].point_count);
        read_indices(all[at].indices, all[at].index_count, all[at].point_count);
    }
    return count;
}

static void read_patch(const HfPatch *patch) {
    size_t surfaces = 0, colliders = 0, polygons = 0, links = 0, triggers = 0;
    for (size_t at = 0; at < patch->item_count; at++) {
        const HfItem item = patch->items[at];
        read_floats(item.matrices, 16 * item.matrix_count);
        surfaces += read_surfaces(item.surfaces, item.surface_count, patch->material_count);
        colliders += read_shapes(item.colliders, item.collider_count);
        triggers += read_shapes(item.volume, item.volume_count) && !strcmp(item.props, "{\"wave\":2}");
        links += item.link_count && item.links[item.link_count - 1].from[1] > 1;
        for (size_t area = 0; area < item.walkable_count; area++) {
            read_indices(item.walkable[area].indices, item.walkable[area].index_count, item.walkable[area].point_count);
            polygons += item.walkable[area].polygon_count;
        }
        if (item.paint) assert(item.paint->layout.samples.size[0] == 33 && item.paint->weights[4 * 33 * 33 - 4] == 255);
    }
    assert(patch->is_first && patch->is_done && surfaces && colliders && polygons && links && triggers == 1);
    assert(patch->model_count == 1 && !strcmp(patch->models[0].name, "rock"));
    assert(read_shapes(patch->models[0].colliders, patch->models[0].collider_count) == 1);
    if (patch->layers) assert(patch->layers->count == 1 && patch->layers->looks[0] > 0);
    if (patch->ground) assert(patch->ground->layout->corner[0] == -16 && patch->ground->heights[0].metres[33 * 33 - 1] == 0);
}

int main(void) {
    HfLevel *level = hf_level_new();
    HfFileSource files = {NULL, read_file, list_files};
    const HfPatch *patch;
    assert(!hf_level_error(level) && !hf_level_update(NULL, 0, NULL));
    assert(!hf_level_update(level, 0, &patch));
    failed_as(level, "invalid", "no level is open");
    assert(!hf_level_open(level, NULL, NULL));
    failed_as(level, "invalid", "`path` is NULL");
    assert(!hf_level_open(level, "\xff", NULL));
    failed_as(level, "invalid", "not UTF-8");
    assert(!hf_level_open(level, "b.level.yaml", &files));
    failed_as(level, "file", "no such file");
    HfFileSource broken = {"the archive is damaged", read_file, NULL};
    assert(!hf_level_open(level, "b.level.yaml", &broken));
    failed_as(level, "file", "archive is damaged");
    assert(!hf_level_parse(level, "b", "\nterrian: {}", 12, NULL));
    failed_as(level, "invalid", "terrain");
    assert(hf_level_error(level)->line == 2 && !strcmp(hf_level_error(level)->file, "b"));

    assert(hf_level_parse(level, "a.level.yaml", LEVEL, strlen(LEVEL), &files));
    const char *contents[] = {"{\"navigation\": true}", "{\"navigation\": true, \"terrain\": \"images\"}",
                              "{\"navigation\": true, \"terrain\": \"painted\"}"};
    for (int at = 0; at < 3; at++) {
        assert(hf_level_set_contents(level, contents[at]) && hf_level_update(level, 0, &patch));
        assert((patch->layers != NULL) == (at > 0) && (patch->ground != NULL) == (at == 1));
        read_patch(patch);
    }

    // What one function has lent outlasts calls of the others.
    const char *change, *text;
    const float above[3] = {-5, 9, -5}, down[3] = {0, -1, 0}, *hit, *place;
    assert(hf_level_apply(level, "{\"objects\": {\"remove\": {\"id\": \"trap\"}}}", HF_STEP_NEW));
    assert(!hf_level_apply(level, "{}", 7));
    failed_as(level, "invalid", "HfStep");
    assert(hf_level_undo(level, &change) && strstr(change, "trap") && hf_level_text(level, &text));
    assert(hf_level_cast_ray(level, above, down, &hit) && hf_level_nearest_walkable(level, hit, NULL, &place));
    assert(hit[1] == 0 && place[0] == -5 && !strcmp(text, LEVEL));
    assert(hf_level_undo(level, &change) && !change && hf_level_redo(level, NULL));
    assert(!hf_level_set_view(level, NAN, 0, 9));
    failed_as(level, "invalid", "the view's middle");
    assert(!hf_level_find_path(level, hit, place, "troll", NULL, NULL));
    failed_as(level, "unknown_name", "troll");
    read_patch(patch);
    assert(hf_level_update(level, 0, &patch) && patch->removed_count == 1 && !strcmp(patch->removed[0], "object trap"));

    const HfBaked *baked;
    const HfProgress progress = {NULL, cancel};
    assert(!hf_level_bake(level, NULL, NULL, &progress, &baked));
    failed_as(level, "cancelled", "cancelled");
    assert(hf_level_bake(level, "{\"only\": [\"level\"]}", NULL, NULL, &baked) && baked->file_count == 1);
    assert(!strcmp(baked->files[0].name, "level.glb") && !memcmp(baked->files[0].bytes, "glTF", 4));

    const HfNotice *warnings;
    size_t count;
    const char idle[] = "terrain:\n  edits: [raise: {by: 0}]";
    assert(hf_level_reload(level, idle, strlen(idle), NULL) && hf_level_warnings(level, &warnings, &count));
    assert(count == 1 && warnings[0].line == 2 && !strcmp(warnings[0].kind, "no_effect"));
    hf_level_free(level);
    hf_level_free(NULL);
    return 0;
}
