// All is in metres, with Y up and counter-clockwise front faces, as in glTF.

/** A file's contents. */
export type Bytes = string | ArrayBuffer | ArrayBufferView;
/** The files that a level names, by their paths from one top folder, such as `maps/hills.png`. */
export type Files = Map<string, Bytes> | Record<string, Bytes>;
export type Vec3 = [x: number, y: number, z: number];
/** An x, a y and a z, as an array or a three.js vector. Where no height is needed, an x and a z will do. */
export type Point = Iterable<number>;

/** Bakes a level, to the same bytes as `hforge bake`. */
export function bake(text: Bytes, files?: Files, options?: Named & BakeOptions): Promise<Baked>;

/** Opens a level to edit. Nothing is evaluated until its first update. */
export function open(text: Bytes, files?: Files, options?: Named & Contents): Promise<Level>;

export interface Named {
  /** The level's own path among the files. It names it in errors, and its own paths start from there. */
  name?: string;
}

/** Each file's bytes by its name. A large world's are in `regions/X_Z/`. */
export type Baked = Map<string, Uint8Array<ArrayBuffer>> & { warnings: Notice[] };

/** The flags of `hforge bake`. */
export interface BakeOptions {
  for?: "godot" | "terrain3d" | "unity" | "unreal";
  only?: Kind[];
  select?: string[];
  scale?: number;
  maxError?: number;
  heightRange?: [least: number, greatest: number];
  instancing?: boolean;
  lods?: boolean;
  pieces?: boolean;
  channels?: boolean;
  previewWidth?: number;
  previewNavmesh?: boolean;
  region?: [x: number, z: number];
  regionSize?: number;
}

// prettier-ignore
export type Kind =
  | "level" | "collision" | "navmesh" | "lods" | "obj" | "height"
  | "materials" | "shading" | "instances" | "shapes" | "preview" | "report";

/** What patches hold. */
export interface Contents {
  /**
   * By default it is `plain`, with materials like all else. With `painted` each chunk has its `paint`
   * instead, and with `images` patches have `ground`. Both are for the terrain's own shader.
   */
  terrain?: "plain" | "painted" | "images";
  /** Whether surfaces with a normal map have tangents. They do by default. */
  tangents?: boolean;
  /** Whether there are colliders and volumes. There are by default. */
  colliders?: boolean;
  /** Whether there are items of the navigation mesh. Paths can be found without them. */
  navigation?: boolean;
  /** Whether an object that has no model shows a marker. */
  markers?: boolean;
}

/** A change, such as `{ terrain: { remove: { id: "hill" } } }`. */
export type Change = Record<string, unknown>;

/** An open level. Its methods run on the calling thread, and throw a {@link HeightforgeError}. */
export interface Level {
  /**
   * Catches up with the changes and the view, and gives all that differs from the last patch. With
   * `milliseconds` it stops after the piece of work that passes that time. Call it again until `isDone`.
   */
  update(options?: { milliseconds?: number }): Patch;
  /**
   * Makes a change, which shows in the next update. One that would spoil a good level is refused. It is a
   * `new` step to undo, is `joined` to the last one as a drag is, or is `remote` and stays out of the history.
   */
  apply(change: Change | string, options?: { step?: "new" | "joined" | "remote" }): void;
  /** Takes back the last step, if there is one. It gives what that did, to send to peers. */
  undo(): Change | null;
  redo(): Change | null;
  /** Keeps the scene to the square within `radius` of an x and a z. A large world needs this first. */
  setView(point: Point, radius: number): void;
  clearView(): void;
  /** The terrain at an x and a z. There is none in a hole, beyond the terrain and out of view. */
  groundAt(point: Point): { position: Vec3; normal: Vec3; material: string } | null;
  /** Where a ray first meets the ground, with its caves, bridges and other solids. It passes through floors. */
  castRay(origin: Point, direction: Point): Vec3 | null;
  /** The nearest place at which an agent can stand, within twice its height. It needs `navigation`. */
  nearestWalkable(point: Point, agent?: string): Vec3 | null;
  /** The corners of an agent's cheapest way. There are none if there is no way. */
  findPath(from: Point, to: Point, agent?: string): Vec3[];
  /** What is odd about the level. It checks all that is in view, so call it when a drag ends. */
  warnings(): Notice[];
  /** The text to save. It keeps the comments and the layout of the one that was opened. */
  text(): string;
  /** Takes a new text and new files. The history ends, and the next patch has only what differs. */
  reload(text: Bytes, files?: Files): void;
  /** Bakes the level as it is now. */
  bake(options?: BakeOptions): Baked;
  /** GLSL with the function `hf_terrain`, which lights `painted` terrain. */
  terrainShader(): string;
  /** Lets its memory go at once. Otherwise it goes when the level is no longer referred to. */
  close(): void;
}

/** An error or a warning. */
export interface Notice {
  /** After `internal`, which is a fault of the package's or a lack of memory, the level is closed. */
  // prettier-ignore
  kind:
    | "invalid" | "unknown_name" | "file" | "limit" | "outside_folder" | "internal"
    | "no_effect" | "assumed" | "misplaced" | "unreachable" | "unchecked";
  /** All that there is to say, with the file, the line and the keys that lead to the cause. */
  message: string;
  file: string;
  /** Counted from 1. It is 0 if it is not known. */
  line: number;
  column: number;
}

export class HeightforgeError extends Error implements Notice {
  kind: Notice["kind"];
  file: string;
  line: number;
  column: number;
}

/**
 * The difference between the scene and what the patches so far have given. Take its keys in order. It is
 * yours to keep, and can be posted to another thread.
 */
export interface Patch {
  /** Whether it has everything, so that whatever came before is to be dropped. */
  isFirst: boolean;
  /** New materials. Add them to the end of your list, by whose indices surfaces name them. */
  materials: Material[];
  /** New models, likewise. */
  models: Model[];
  /** The terrain's materials for its shader, if they have changed and the terrain is not plain. */
  layers: Layers | null;
  /** The keys of the items that are gone. You may never have had some. */
  removed: string[];
  /** Each is new, or replaces the one that has its key. */
  items: Item[];
  ground: Ground | null;
  /** Whether the scene has caught up. */
  isDone: boolean;
}

/** A mesh of its own, the copies of a model, a trigger or some navigation mesh. */
export interface Item {
  key: string;
  /** Such as `terrain`, `water`, `buildings`, `objects`, `scatter` or `navigation`. */
  group: string;
  /** The name of its node, the ID of its object or its scatter, or the name of its agent. */
  name: string;
  /** 16 numbers for each copy, column by column. Only a scatter's chunk has several. */
  matrices: Float32Array;
  /** The index of the model that it shows and collides by. */
  model: number | null;
  surfaces: Surface[];
  /** The share of the ambient light that reaches the surfaces, by their second UVs. */
  occlusion: { side: number; pixels: Uint8Array } | null;
  paint: Paint | null;
  colliders: Shape[];
  /** The convex pieces of its trigger. */
  volume: Shape[];
  /** The user's own values. Water has `water: true`. */
  props: Record<string, unknown>;
  walkable: Walkable[];
  /** A ladder leads both ways, and a drop only down. */
  links: { from: Vec3; to: Vec3; isLadder: boolean }[];
}

export interface Model {
  /** What the level calls it: a file, a reference to an engine's prefab, or a stand-in. */
  name: string;
  /** For a file, all of it as a binary glTF. The surfaces are then a likeness. */
  gltf: Uint8Array<ArrayBuffer> | null;
  isReference: boolean;
  surfaces: Surface[];
  colliders: Shape[];
}

/** Triangles of one material. Each attribute has a value for every vertex, or is empty. */
export interface Surface {
  /** Terrain that is not plain has none. */
  material: number | null;
  isCeiling: boolean;
  positions: Float32Array;
  normals: Float32Array;
  /** Four numbers each, as in glTF. */
  tangents: Float32Array;
  /** V runs down. Multiply them by the material's `textureScale`. */
  uvs: Float32Array;
  /** For the item's occlusion. On water they are the depth and the distance to the shore. */
  uvs2: Float32Array;
  /** Linear RGBA. */
  colors: Uint8Array;
  /** Water's velocity along x and z. */
  flow: Float32Array;
  indices: Uint32Array;
}

/** As in glTF. Its images are PNG, JPEG or WebP files. */
export interface Material {
  name: string;
  /** Linear RGBA. */
  color: [number, number, number, number];
  roughness: number;
  metallic: number;
  texture: Uint8Array<ArrayBuffer> | null;
  normalMap: Uint8Array<ArrayBuffer> | null;
  roughnessMap: Uint8Array<ArrayBuffer> | null;
  occlusionMap: Uint8Array<ArrayBuffer> | null;
  textureScale: number;
  isPixelArt: boolean;
  alpha: "opaque" | "cutout" | "blend";
  cutoff: number;
  doubleSided: boolean;
}

/** The first three kinds have a centre and a whole size, and the others have points and indices. */
export interface Shape {
  kind: "box" | "sphere" | "capsule" | "convex" | "mesh";
  centre: Vec3;
  size: Vec3;
  points: Float32Array;
  indices: Uint32Array;
  /** The name of the material on a collider's top, for footsteps. */
  material: string;
}

/** Convex polygons of one area. Neighbours share whole edges, also from item to item. */
export interface Walkable {
  material: string;
  cost: number;
  door: string;
  points: Float32Array;
  /** How many of the `corners` each polygon has. */
  counts: Uint32Array;
  corners: Uint32Array;
  /** The same as triangles. */
  indices: Uint32Array;
}

/** A rectangle of the terrain's samples, along x and z. Its values go row by row. */
export interface Samples {
  least: [number, number];
  size: [number, number];
}

export interface Layout extends Samples {
  /** The x and z of the first sample. */
  corner: [number, number];
  spacing: [number, number];
}

/** The indices of the four strongest layers at each sample, and their shares. */
export interface Paint extends Layout {
  ids: Uint8Array;
  weights: Uint8Array;
}

/** What to write into the terrain's images. With a `layout`, make them afresh. */
export interface Ground {
  layout: Layout | null;
  /** `holes` has 255 at the least sample of each quad that is one. */
  heights: (Samples & { metres: Float32Array; holes: Uint8Array })[];
  paint: Paint[];
}

/** The terrain's materials as two arrays of square RGBA textures. */
export interface Layers {
  side: number;
  /** sRGB colours, with heights as alpha. */
  colors: Uint8Array;
  /** The normal's x and y, the roughness and the occlusion. */
  surfaces: Uint8Array;
  /** Four numbers for each layer, as the shader's `looks`. */
  looks: Float32Array;
}
