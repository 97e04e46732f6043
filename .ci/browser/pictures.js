// Reads pictures from the page and from the folder.

import { createHash } from "node:crypto";

/** The RGBA bytes of a canvas, or of a PNG in the folder as the browser decodes it. */
export async function pixels(studio, source) {
  const isFile = typeof source === "string";
  const base64 = await studio.page.evaluate(
    async (picture) => {
      if (typeof picture === "string") {
        const bytes = Uint8Array.from(atob(picture), (letter) => letter.charCodeAt(0));
        picture = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
      }
      const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      pen.drawImage(picture, 0, 0);
      const { data } = pen.getImageData(0, 0, picture.width, picture.height);
      return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
    },
    isFile ? studio.read(source, "base64") : await source.elementHandle(),
  );
  return Buffer.from(base64, "base64");
}

export function colorsOf(bytes) {
  return bytes.toString("hex").match(/.{8}/g);
}

export async function hashOf(studio, source) {
  return createHash("sha256")
    .update(await pixels(studio, source))
    .digest("hex");
}
