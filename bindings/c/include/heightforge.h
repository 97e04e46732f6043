// Heightforge for C. This file is generated from bindings/c/src.
//
// Errors. A function that gives false has failed, and hf_level_error says why. No panic leaves the library.
//
// Ownership. You own each HfLevel, and nothing else. What a function gives is borrowed from the level. It
// stays valid until you call that same function on that level again, or free the level. What you pass in is
// copied before the function returns, but for the `user` of an HfFileSource. An array that is empty is NULL.
//
// Threads. A level can move between threads, but only one may use it at a time. Levels share nothing. Your
// callbacks may run on the library's threads, one at a time, and only during a call on their level. They must
// not call any function on that level.
//
// Text is UTF-8, and ends at a zero unless it has a length. All is in metres, with Y up and counter-clockwise
// front faces, as in glTF.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The first three have a centre and a size, and the others have points and indices.
typedef enum HfShapeKind {
  HF_SHAPE_KIND_BOX = 0,
  // Its size is its diameter three times.
  HF_SHAPE_KIND_SPHERE = 1,
  // Upright. Its size is its diameter, its height from tip to tip, and its diameter.
  HF_SHAPE_KIND_CAPSULE = 2,
  HF_SHAPE_KIND_CONVEX = 3,
  HF_SHAPE_KIND_MESH = 4,
} HfShapeKind;

// How reading a file went.
typedef enum HfRead {
  // All of it has been written to the sink.
  HF_READ_DONE = 0,
  // There is no such file. Some are only looked for, such as the .prj beside a heightmap.
  HF_READ_MISSING = 1,
  // It is there, but cannot be read. What has been written to the sink is taken as the reason.
  HF_READ_FAILED = 2,
} HfRead;

// What a change does to the history.
typedef enum HfStep {
  // It is a step of its own to undo.
  HF_STEP_NEW = 0,
  // It joins the last step, as each move of a drag does.
  HF_STEP_JOINED = 1,
  // It came from a peer, who has checked it. It stays out of the history.
  HF_STEP_REMOTE = 2,
} HfStep;

// A level that is open, with its history and its scene.
typedef struct HfLevel HfLevel;

// Takes what a callback writes. It lasts until the callback returns.
typedef struct HfSink HfSink;

// Hears how a bake goes.
typedef struct HfProgress {
  // It is passed to the callback.
  void *user;
  // Gets the words for a stage, and how much of that is done, from 0 to 1. False cancels the bake.
  bool (*report)(void *user, const char *stage, float done);
} HfProgress;

// One file of a bake.
typedef struct HfFile {
  // Such as "level.glb", or for a large world "regions/0_0/level.glb".
  const char *name;
  // Its contents.
  const uint8_t *bytes;
  // How many those are.
  size_t length;
} HfFile;

// An error or a warning.
typedef struct HfNotice {
  // For an error, "invalid", "unknown_name", "file", "limit", "outside_folder", "cancelled" or "internal".
  // After "internal", which is a fault of the library's, the level is closed. A warning may also be
  // "no_effect", "assumed", "misplaced", "unreachable" or "unchecked".
  const char *kind;
  // All that there is to say, with the file, the line and the keys that lead to the cause.
  const char *message;
  // It is empty if no file is to blame.
  const char *file;
  // Counted from 1. It is 0 if it is not known.
  uint32_t line;
  // Likewise.
  uint32_t column;
} HfNotice;

// What a bake gave.
typedef struct HfBaked {
  // There are none if they went into a folder.
  const struct HfFile *files;
  // How many those are.
  size_t file_count;
  // What was odd.
  const struct HfNotice *warnings;
  // How many those are.
  size_t warning_count;
} HfBaked;

// A file's contents. They are NULL if there is no such file.
typedef struct HfBytes {
  const uint8_t *bytes;
  size_t length;
} HfBytes;

// A material as in glTF. Its images are PNG or JPEG files, or in a model perhaps WebP.
typedef struct HfMaterial {
  const char *name;
  // Linear RGBA.
  float color[4];
  float roughness;
  float metallic;
  // In sRGB.
  struct HfBytes texture;
  // Green is up.
  struct HfBytes normal_map;
  // Its green multiplies the roughness, and its blue the metal.
  struct HfBytes roughness_map;
  struct HfBytes occlusion_map;
  // How many times the images repeat in a unit of UV.
  float texture_scale;
  // What has less alpha is cut away.
  float cutoff;
  // Whether what is behind shows through.
  bool is_blended;
  bool is_pixel_art;
  bool double_sided;
} HfMaterial;

// Triangles of one material. Each attribute has a value for every vertex, or is NULL.
typedef struct HfSurface {
  // An index among the materials so far, or -1 for terrain that is not "plain".
  int32_t material;
  bool is_ceiling;
  size_t vertex_count;
  // Three floats each.
  const float *positions;
  // Three floats each.
  const float *normals;
  // Four floats each, as in glTF.
  const float *tangents;
  // Two floats each. V runs down. Multiply them by the material's texture_scale.
  const float *uvs;
  // Two floats each, for the item's occlusion. On water they are the depth and the distance to the shore.
  const float *uvs2;
  // Four bytes each of linear RGBA, which multiplies the material's colour.
  const uint8_t *colors;
  // Two floats each: water's velocity along x and z.
  const float *flow;
  // Three for each triangle.
  const uint32_t *indices;
  size_t index_count;
} HfSurface;

// A collider, or a piece of a trigger.
typedef struct HfShape {
  enum HfShapeKind kind;
  float centre[3];
  float size[3];
  // Three floats each.
  const float *points;
  size_t point_count;
  // Three for each triangle.
  const uint32_t *indices;
  size_t index_count;
  // The name of the material on a collider's top, for footsteps.
  const char *material;
} HfShape;

// What objects and instances are copies of.
typedef struct HfModel {
  // What the level calls it: a file, a reference to an engine's prefab, or a stand-in.
  const char *name;
  // For a file, all of it as a binary glTF. The surfaces are then a likeness.
  struct HfBytes gltf;
  // Whether the engine should find it by its name. The surfaces are then a stand-in.
  bool is_reference;
  const struct HfSurface *surfaces;
  size_t surface_count;
  const struct HfShape *colliders;
  size_t collider_count;
} HfModel;

// The terrain's materials as two arrays of square textures, with four bytes to a pixel.
typedef struct HfLayers {
  size_t count;
  size_t side;
  // sRGB colours, with heights as alpha.
  const uint8_t *colors;
  // The normal's x and y, the roughness and the occlusion.
  const uint8_t *surfaces;
  // Four floats for each layer, as the shader's `looks`. The first is its repeats in a metre.
  const float *looks;
} HfLayers;

// A rectangle of the terrain's samples, along x and z. Its values go row by row.
typedef struct HfSamples {
  int32_t least[2];
  uint32_t size[2];
} HfSamples;

// Where some samples lie.
typedef struct HfLayout {
  struct HfSamples samples;
  // The x and z of the first.
  double corner[2];
  float spacing[2];
} HfLayout;

// The terrain's materials at some samples.
typedef struct HfPaint {
  struct HfLayout layout;
  // Four bytes each: the indices of the strongest layers.
  const uint8_t *ids;
  // Four bytes each: their shares.
  const uint8_t *weights;
} HfPaint;

// Convex polygons of one area. Neighbours share whole edges, also from item to item.
typedef struct HfWalkable {
  const char *material;
  // What a metre costs.
  float cost;
  // The door that it is in, or no text.
  const char *door;
  // Three floats each.
  const float *points;
  size_t point_count;
  // How many corners each polygon has.
  const uint32_t *counts;
  size_t polygon_count;
  // Those of one polygon after another.
  const uint32_t *corners;
  // The same as triangles.
  const uint32_t *indices;
  size_t index_count;
} HfWalkable;

// A ladder, which leads both ways, or a drop.
typedef struct HfLink {
  float from[3];
  float to[3];
  bool is_ladder;
} HfLink;

// One thing in the scene: a mesh of its own, the copies of a model, a trigger or some navigation mesh.
typedef struct HfItem {
  // Unique in the scene, and the same after any edit elsewhere.
  const char *key;
  // Such as "terrain", "water", "buildings", "objects", "scatter" or "navigation".
  const char *group;
  // The name of its node, the ID of its object or its scatter, or the name of its agent.
  const char *name;
  // 16 floats for each copy, column by column. Only a scatter's chunk has several.
  const float *matrices;
  size_t matrix_count;
  // The index of the model that it shows and collides by, or -1.
  int32_t model;
  // What it draws, if it has no model.
  const struct HfSurface *surfaces;
  size_t surface_count;
  // A square of the share of the ambient light that reaches those, by their second UVs.
  const uint8_t *occlusion;
  size_t occlusion_side;
  // For a chunk of "painted" terrain.
  const struct HfPaint *paint;
  // What it collides by, if it has no model.
  const struct HfShape *colliders;
  size_t collider_count;
  // The convex pieces of its trigger.
  const struct HfShape *volume;
  size_t volume_count;
  // The user's own values as a JSON object, or no text.
  const char *props;
  // Where an agent can walk.
  const struct HfWalkable *walkable;
  size_t walkable_count;
  // The drops and ladders that start there.
  const struct HfLink *links;
  size_t link_count;
} HfItem;

// The ground at some samples.
typedef struct HfHeights {
  struct HfSamples samples;
  const float *metres;
  // 255 at the least sample of each quad that is a hole, and otherwise 0.
  const uint8_t *holes;
} HfHeights;

// What to write into the terrain's images. A large terrain arrives over several patches.
typedef struct HfGround {
  // If there is one, make the images afresh.
  const struct HfLayout *layout;
  const struct HfHeights *heights;
  size_t heights_count;
  const struct HfPaint *paint;
  size_t paint_count;
} HfGround;

// The difference between a scene and what the patches so far have given. Take its fields in order.
typedef struct HfPatch {
  // Whether it has everything, so that whatever came before is to be dropped.
  bool is_first;
  // New materials. Add them to the end of your list, by whose indices surfaces name them.
  const struct HfMaterial *materials;
  size_t material_count;
  // New models, likewise.
  const struct HfModel *models;
  size_t model_count;
  // The terrain's materials for its shader, if they have changed and the terrain is not "plain".
  const struct HfLayers *layers;
  // The keys of the items that are gone. You may never have had some.
  const char *const *removed;
  size_t removed_count;
  // Each is new, or replaces the one that has its key.
  const struct HfItem *items;
  size_t item_count;
  // If there is a terrain, and it is given as "images".
  const struct HfGround *ground;
  // Whether the scene has caught up. If not, update again.
  bool is_done;
} HfPatch;

// Where a level's files come from, if not from the disk. A name has "/" between its folders, and never leads
// out of the top one. Each file is asked for once, until the level is opened or reloaded again.
typedef struct HfFileSource {
  // It is passed to the callbacks, and must stay valid while the level is open.
  void *user;
  // Writes a file to the sink, in one piece or several, and gives an HfRead.
  int32_t (*read)(void *user, const char *name, struct HfSink *sink);
  // Writes the name of each file directly in a folder as one piece. The top folder is "". Only a heightmap
  // in tiles needs this, so it may be NULL.
  void (*list)(void *user, const char *folder, struct HfSink *sink);
} HfFileSource;

// A point of the terrain.
typedef struct HfGroundPoint {
  // Where it is.
  float position[3];
  // The way that the ground faces there.
  float normal[3];
  // The name of the material that it has most of.
  const char *material;
} HfGroundPoint;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Bakes the level as it is now, to the same bytes as `hforge bake`. The files go into `folder` on the disk,
// or into `baked` if that is NULL. `options` is NULL, or JSON whose keys are the command's flags with "_" for
// "-", such as {"for": "unity", "max_error": 0.1}. `progress` may be NULL.
bool hf_level_bake(struct HfLevel *level,
                   const char *options,
                   const char *folder,
                   const struct HfProgress *progress,
                   const struct HfBaked **baked);

// Makes a change, which is JSON and shows in the next update. `step` is an HfStep. A change that would spoil
// a good level is refused, and changes nothing.
bool hf_level_apply(struct HfLevel *level,
                    const char *change,
                    int32_t step);

// Takes back the last step. `change` gets the JSON of what that did, to send to peers, or NULL if there was
// no step. Here and elsewhere, pass NULL for a result that you don't want.
bool hf_level_undo(struct HfLevel *level,
                   const char **change);

// Likewise, makes the last step that was taken back again.
bool hf_level_redo(struct HfLevel *level, const char **change);

// Keeps the scene to the square within `radius` of a point. Call it every frame, and before the first update
// of a large world.
bool hf_level_set_view(struct HfLevel *level,
                       float x,
                       float z,
                       float radius);

// Makes the scene hold all of the level again.
bool hf_level_clear_view(struct HfLevel *level);

// Catches up with the changes and the view, and gives all that differs from the last patch. With
// `milliseconds` above 0 it stops after the piece of work that passes that time; call it again until the
// patch `is_done`.
bool hf_level_update(struct HfLevel *level,
                     float milliseconds,
                     const struct HfPatch **patch);

// What is odd about the level, such as a room that cannot be reached. It checks all that is in view, so call
// it when a drag ends.
bool hf_level_warnings(struct HfLevel *level,
                       const struct HfNotice **warnings,
                       size_t *count);

// The text to save. It keeps the comments and the layout of the one that was opened.
bool hf_level_text(struct HfLevel *level, const char **text);

// Copies one piece into a sink.
void hf_sink_write(struct HfSink *sink, const void *bytes, size_t length);

// Makes a handle that has no level open yet.
struct HfLevel *hf_level_new(void);

// Frees a level, and all that was borrowed from it. NULL is let pass.
void hf_level_free(struct HfLevel *level);

// Why a function on this level last failed, or NULL if none has. It is valid until the next one fails.
const struct HfNotice *hf_level_error(const struct HfLevel *level);

// Sets what patches hold, from JSON with any of these keys and their defaults. The next patch has everything.
//
// "terrain": "plain" gives it materials like all else. "painted" gives each chunk its HfPaint instead, and
// "images" gives an HfGround, both for the terrain's own shader.
// "tangents": true, "colliders": true, "navigation": false.
// "markers": false. With true, an object that has no model shows a marker.
bool hf_level_set_contents(struct HfLevel *level,
                           const char *json);

// Opens a level file, in place of any that was open. Its files come from `files`, or from the disk if that
// is NULL. Nothing is evaluated until the first update.
bool hf_level_open(struct HfLevel *level,
                   const char *path,
                   const struct HfFileSource *files);

// Likewise, from the level's text. `path` names it in errors, and its own paths start from there.
bool hf_level_parse(struct HfLevel *level,
                    const char *path,
                    const char *text,
                    size_t length,
                    const struct HfFileSource *files);

// Takes a new text for the open level, and reads its files again. The history ends, and the next patch has
// only what differs.
bool hf_level_reload(struct HfLevel *level,
                     const char *text,
                     size_t length,
                     const struct HfFileSource *files);

// The terrain at an x and a z, whatever has been built on it or cut out of it. `ground` gets NULL in a hole,
// beyond the terrain and out of view.
bool hf_level_ground_at(struct HfLevel *level,
                        float x,
                        float z,
                        const struct HfGroundPoint **ground);

// Where a ray first meets the ground, with its caves, bridges and other solids. Each point is three floats.
// `hit` gets NULL if it meets none.
bool hf_level_cast_ray(struct HfLevel *level,
                       const float *origin,
                       const float *direction,
                       const float **hit);

// The nearest place at which an agent can stand, or NULL if none is within twice its height. `agent` is NULL
// for the level's own. Fails if the level has no `navigation`, or no such agent.
bool hf_level_nearest_walkable(struct HfLevel *level,
                               const float *point_nearby,
                               const char *agent,
                               const float **place);

// The corners of an agent's cheapest way between the places nearest to two points, as three floats each.
// There are none if there is no way.
bool hf_level_find_path(struct HfLevel *level,
                        const float *from,
                        const float *to,
                        const char *agent,
                        const float **corners,
                        size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
