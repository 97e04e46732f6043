import { Group } from "three";
import type { Patch } from "./types.js";

/**
 * Shows a level in three.js. Each item is a group that has its name, with the `key`, `group` and `props` in
 * its `userData`.
 */
export class LevelView extends Group {
  /** @param terrainShader That of the level, if its terrain is `painted`. */
  constructor(terrainShader?: string);
  /** Takes the level's next patch. The promise is kept once its textures have been decoded. */
  patch(patch: Patch): Promise<void>;
  /** Takes out all that it shows, and frees that on the GPU. */
  dispose(): void;
}
