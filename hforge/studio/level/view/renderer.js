// Draws a frame: the sun's shadows, what is solid, a layer's grid, and what is seen through.

import { axesOf, viewMatrix } from "./camera.js";
import { plainTexture } from "./gl.js";
import { LensBuffers } from "./lens.js";
import { makePrograms } from "./shaders.js";

/** @typedef {ReturnType<typeof makePrograms>["color"]} Programs */
/** @typedef {Record<string, unknown>} Uniforms */

/**
 * @typedef {object} Look
 * @property {string[]} hidden Groups that are not drawn.
 * @property {boolean} seesThroughCeilings
 * @property {boolean} hasContours
 * @property {number} groundGrid The metres between the lines on the terrain, or 0 for none.
 * @property {{matrix: number[], cell: number}} [layerGrid]
 */

const SUN = axesOf(-0.9, 0.72);
const CEILING_OPACITY = 0.3;
const EVERYWHERE = [-1e30, -1e30, 1e30, 1e30];
const [BACKDROP, SKY] = [
  [0.13, 0.15, 0.185],
  [0.6, 0.74, 0.9],
];

export class Renderer {
  /** @type {Look} */
  look = { hidden: [], seesThroughCeilings: false, groundGrid: 0, hasContours: false };
  /** @type {number | undefined} Nothing above it is drawn. */
  cutHeight;
  /** @type {WebGLSync | null} */
  #lastFrame = null;
  #shadows = { side: 0, texture: /** @type {WebGLTexture | null} */ (null) };

  /**
   * @param {import("./gl.js").GL} gl
   * @param {Record<string, string>} shaders
   * @param {import("./scene.js").Scene} scene
   */
  constructor(gl, shaders, scene) {
    this.gl = gl;
    this.scene = scene;
    this.programs = makePrograms(gl, shaders);
    this.shadowTarget = gl.createFramebuffer();
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    this.lens = new LensBuffers(gl, {});
    // For meshes with no colours of their own.
    gl.vertexAttrib4f(3, 1, 1, 1, 1);
  }

  /** @param {import("./lens.js").Lens} lens */
  setLens(lens) {
    this.lens.free();
    this.lens = new LensBuffers(this.gl, lens);
  }

  get isBusy() {
    const { gl } = this;
    return (
      this.#lastFrame && gl.getSyncParameter(this.#lastFrame, gl.SYNC_STATUS) === gl.UNSIGNALED
    );
  }

  /** Binds the shadow map to draw into, at about as fine a grain as the view has. */
  #bindShadows() {
    const { gl } = this;
    const side = Math.min(4096, 2 ** Math.ceil(Math.log2(1.5 * gl.drawingBufferWidth)));
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.viewport(0, 0, side, side);
    if (side === this.#shadows.side) return this.#shadows;
    gl.deleteTexture(this.#shadows.texture);
    const texture = plainTexture(gl, gl.DEPTH_COMPONENT24, [side, side]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
    return (this.#shadows = { side, texture });
  }

  /** @param {import("./camera.js").Camera} camera */
  draw(camera) {
    const { gl, programs } = this;
    if (gl.isContextLost()) return;
    const [{ reach }, cut] = [camera, { cut_height: this.cutHeight ?? 1e30 }];
    const squeeze = new DOMMatrix().scale(1 / reach, 1 / reach, -1 / (4 * reach + 200));
    const toShadow = squeeze.multiply(viewMatrix(SUN, camera.target)).toFloat32Array();
    const shadows = this.#bindShadows();
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#drawSolids(programs.depth, { to_clip: toShadow, ...cut });

    const uniforms = {
      ...cut,
      ...this.lens.uniforms,
      heat: [0, 0, 0, 0],
      to_clip: camera.matrix.toFloat32Array(),
      to_shadow: toShadow,
      shadows: shadows.texture,
      shadow_texel: (2 * reach) / shadows.side,
      sun: SUN[2],
      contour_step: 10 ** Math.round(Math.log10(camera.distance / 150)),
      contour_opacity: this.look.hasContours ? 0.22 : 0,
      grid_size: this.look.groundGrid || 1,
      grid_opacity: this.look.groundGrid ? 0.25 : 0,
    };
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    const [red, green, blue] = camera.isFirstPerson ? SKY : BACKDROP;
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.#drawSolids(programs.color, uniforms);
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.#drawGrid(camera, uniforms);
    // Water covers only lower ground, so where the two are level the ground has to win.
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(0.125, 16);
    this.#drawMeshes(programs.color, uniforms, true);
    gl.disable(gl.POLYGON_OFFSET_FILL);
    if (this.lens.plates) programs.plates().use(uniforms);
    this.lens.plates?.draw();
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.deleteSync(this.#lastFrame);
    this.#lastFrame = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  }

  /**
   * @param {Programs} programs
   * @param {Uniforms} uniforms
   */
  #drawSolids(programs, uniforms) {
    this.#drawMeshes(programs, uniforms, false);
    const { ground, items } = this.scene;
    if (!ground?.textures.colors) return;
    const program = ground.ringMeshes.length ? programs.ring() : programs.chunk();
    program.use({ ...uniforms, ...ground.map, ...ground.textures });
    for (const item of items.values()) {
      if (item.group !== "terrain") continue;
      program.use({ heat: this.lens.heatOf(item) });
      for (const mesh of item.meshes) mesh.draw(item);
    }
    for (const { mesh, ...ring } of ground.rings) {
      const keys = Object.entries(ring).map(([key, value]) => [`ring.${key}`, value]);
      program.use({ ...Object.fromEntries(keys), is_coarse: Number(ring.stride > 1) });
      ground.ringMeshes[mesh].draw();
    }
  }

  /**
   * @param {Programs} programs
   * @param {Uniforms} uniforms
   * @param {boolean} wantsGlass
   */
  #drawMeshes(programs, uniforms, wantsGlass) {
    for (const item of this.scene.items.values()) {
      // A world's sea comes whole, and is drawn only over the ground that is in view.
      const within = (item.group === "water" && this.scene.ground?.shown.flat()) || EVERYWHERE;
      for (const mesh of this.look.hidden.includes(item.group) ? [] : item.meshes) {
        if (mesh.material === null) continue;
        const { color, scale, cutoff, texture, isGlass } = this.scene.materials[mesh.material];
        const isFaded = mesh.isCeiling && this.look.seesThroughCeilings;
        if ((isGlass || isFaded) !== wantsGlass) continue;
        const opacity = isFaded ? CEILING_OPACITY : 1;
        programs.mesh().use({
          ...uniforms,
          color,
          scale,
          cutoff,
          opacity,
          image: texture,
          within,
          heat: this.lens.heatOf(item),
        });
        mesh.draw(item);
        uniforms = {};
      }
    }
  }

  /**
   * @param {import("./camera.js").Camera} camera
   * @param {Uniforms} uniforms
   */
  #drawGrid(camera, uniforms) {
    if (!this.look.layerGrid) return;
    const { matrix, cell } = this.look.layerGrid;
    const { x, z } = new DOMMatrix(matrix).inverse().transformPoint(new DOMPoint(...camera.target));
    const place = { to_world: matrix, centre: [x, z], reach: camera.distance, cell };
    this.programs.grid().use({ ...uniforms, ...place });
    this.gl.bindVertexArray(null);
    this.gl.drawArrays(this.gl.TRIANGLE_STRIP, 0, 4);
  }
}
