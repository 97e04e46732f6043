// The little that is needed over WebGL2 itself.

/** @typedef {WebGL2RenderingContext} GL */

export class Program {
  /** @type {Map<string, (value: any) => void>} */
  #setters = new Map();

  /**
   * @param {GL} gl
   * @param {string[]} sources Of the vertex and the fragment shader.
   */
  constructor(gl, sources) {
    this.gl = gl;
    const program = (this.program = gl.createProgram());
    const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((stage, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
      gl.shaderSource(shader, `#version 300 es\n${sources[index]}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return () => gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      throw new Error([gl.getProgramInfoLog(program), ...logs.map((log) => log())].join("\n"));
    }
    let units = 0;
    for (let index = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index--;) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
      const at = gl.getUniformLocation(program, name);
      this.#setters.set(name, valueSetter(gl, at, type) ?? textureSetter(gl, at, type, units++));
    }
  }

  /** @param {Record<string, unknown>} uniforms Any that the shaders do not have are skipped. */
  use(uniforms) {
    this.gl.useProgram(this.program);
    for (const name in uniforms) this.#setters.get(name)?.(uniforms[name]);
  }
}

/**
 * @param {GL} gl
 * @param {WebGLUniformLocation | null} at
 * @param {number} type
 * @returns {((value: any) => void) | undefined}
 */
function valueSetter(gl, at, type) {
  /** @type {Record<number, (value: any) => void>} */
  const setters = {
    [gl.FLOAT]: (value) => gl.uniform1f(at, value),
    [gl.FLOAT_VEC2]: (value) => gl.uniform2fv(at, value),
    [gl.FLOAT_VEC3]: (value) => gl.uniform3fv(at, value),
    [gl.FLOAT_VEC4]: (value) => gl.uniform4fv(at, value),
    [gl.FLOAT_MAT4]: (value) => gl.uniformMatrix4fv(at, false, value),
    [gl.INT]: (value) => gl.uniform1i(at, value),
    [gl.INT_VEC2]: (value) => gl.uniform2iv(at, value),
  };
  return setters[type];
}

/**
 * @param {GL} gl
 * @param {WebGLUniformLocation | null} at
 * @param {number} type
 * @param {number} unit
 */
function textureSetter(gl, at, type, unit) {
  return (/** @type {WebGLTexture} */ texture) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(type === gl.SAMPLER_2D_ARRAY ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D, texture);
    gl.uniform1i(at, unit);
  };
}

/**
 * An unfiltered texture, which is left bound.
 * @param {GL} gl
 * @param {number} format
 * @param {number[]} size
 */
export function plainTexture(gl, format, [width, height]) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

/**
 * Makes the bound texture look right from far away and at a slant.
 * @param {GL} gl
 * @param {number} target
 */
export function filterSmoothly(gl, target) {
  gl.generateMipmap(target);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  const slant = gl.getExtension("EXT_texture_filter_anisotropic");
  if (slant) gl.texParameterf(target, slant.TEXTURE_MAX_ANISOTROPY_EXT, 4);
}

/** The buffers of one of a patch's surfaces, uploaded as they came. */
export class Mesh {
  /**
   * @param {GL} gl
   * @param {any} surface
   */
  constructor(gl, surface) {
    this.gl = gl;
    /** @type {number | null} */
    this.material = surface.material ?? null;
    this.isCeiling = Boolean(surface.isCeiling);
    this.count = surface.indices.length;
    gl.bindVertexArray((this.vertices = gl.createVertexArray()));
    this.buffers = [upload(gl, surface.indices, gl.ELEMENT_ARRAY_BUFFER)];
    ["positions", "normals", "uvs", "colors"].forEach((name, location) => {
      if (!surface[name]?.length) return;
      this.buffers.push(upload(gl, surface[name]));
      gl.enableVertexAttribArray(location);
      const type = name === "colors" ? gl.UNSIGNED_BYTE : gl.FLOAT;
      gl.vertexAttribPointer(location, [3, 3, 2, 4][location], type, true, 0, 0);
    });
  }

  /** @param {{matrices: WebGLBuffer, copies: number}} [placed] */
  draw(placed) {
    const { gl } = this;
    gl.bindVertexArray(this.vertices);
    for (let column = 0; placed && column < 4; column++) {
      gl.bindBuffer(gl.ARRAY_BUFFER, placed.matrices);
      gl.enableVertexAttribArray(4 + column);
      gl.vertexAttribPointer(4 + column, 4, gl.FLOAT, false, 64, 16 * column);
      gl.vertexAttribDivisor(4 + column, 1);
    }
    gl.drawElementsInstanced(gl.TRIANGLES, this.count, gl.UNSIGNED_INT, 0, placed?.copies ?? 1);
  }

  free() {
    this.gl.deleteVertexArray(this.vertices);
    for (const buffer of this.buffers) this.gl.deleteBuffer(buffer);
  }
}

/**
 * @param {GL} gl
 * @param {ArrayBufferView} values
 * @param {number} target
 */
export function upload(gl, values, target = gl.ARRAY_BUFFER) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, values, gl.STATIC_DRAW);
  return buffer;
}
