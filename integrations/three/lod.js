// Makes three.js switch between the levels of detail of a baked level.
//
//   const loader = new GLTFLoader().register((parser) => new LevelsOfDetail(parser));

import { Box3, LOD, Vector3 } from "three";

/** A plugin of `GLTFLoader`. It puts each node that has `MSFT_lod` and its far nodes into one `LOD`. */
export class LevelsOfDetail {
  name = "MSFT_lod";

  /** @param {import("three/addons/loaders/GLTFLoader.js").GLTFParser} parser */
  constructor(parser) {
    this.parser = parser;
  }

  async afterRoot() {
    /** @type {any[]} */
    const nodes = this.parser.json.nodes ?? [];
    const groups = nodes.map(async (node, index) => {
      const distances = node.extras?.hf_lod_distances;
      if (!distances) return;
      const indices = [index, ...node.extensions.MSFT_lod.ids];
      const levels = await Promise.all(indices.map((at) => this.parser.getDependency("node", at)));
      group(levels, [0, ...distances]);
    });
    await Promise.all(groups);
  }
}

/**
 * Replaces the first level with an `LOD` of them all. That stands at its middle, where distances start.
 * @param {import("three").Object3D[]} levels
 * @param {number[]} distances
 */
function group(levels, distances) {
  const [parent, lod] = [levels[0].parent, new LOD()];
  if (!parent) return;
  const middle = new Box3().setFromObject(levels[0]).getCenter(new Vector3());
  lod.position.copy(parent.worldToLocal(middle));
  levels.forEach((level, index) => {
    level.position.sub(lod.position);
    lod.addLevel(level, distances[index]);
  });
  parent.add(lod);
}
