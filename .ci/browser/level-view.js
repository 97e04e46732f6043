// Drives the level editor's view.

export const view = (studio) => studio.control("Level");

export async function use(studio, tool, points) {
  await studio.button(tool, studio.page.locator(".tools")).click();
  await studio.drag(view(studio), points);
}

/** Drags a handle by some of its own widths. */
export function pull(studio, name, across, down) {
  const handle = studio.button(name, studio.page.locator(".overlay"));
  return studio.drag(handle, [
    [0.5, 0.5],
    [0.5 + across, 0.5 + down],
  ]);
}

/** What the view shows once it has drawn all that it has been sent, less a rim of some pixels. */
export async function picture(studio, rim = 0) {
  await studio.settled();
  await studio.page.locator('.viewport[aria-busy="false"]').waitFor();
  // Only the canvas counts, without what lies over it.
  const over = studio.page.locator(".overlay, .toolbar, .status");
  const fade = (opacity) =>
    over.evaluateAll((all, to) => all.map((one) => (one.style.opacity = to)), opacity);
  await fade("0");
  const { x, y, width, height } = await view(studio).boundingBox();
  const clip = { x: x + rim, y: y + rim, width: width - 2 * rim, height: height - 2 * rim };
  const png = await studio.page.screenshot({ clip });
  await fade("");
  return png.toString("base64");
}

export async function openFromAbove(studio, file) {
  await studio.open(file);
  await studio.button("From above").click();
}

export function choose(studio, tool) {
  return studio.button(tool, studio.page.locator(".tools")).click();
}

/** Selects an item by its row in the list. */
export async function select(studio, name) {
  await studio.button(name, studio.page.locator(".edits")).last().click();
  await studio.settled();
}

export const inspector = (studio) => studio.page.locator(".inspector");

const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

/**
 * Gives a function from a point of the world to its pixel in the window. It is worked out from the
 * rays that the page sends for three pixels, and holds until the camera moves.
 */
export async function projection(studio) {
  const { page } = studio;
  await choose(studio, "Object");
  const { x, y, width, height } = await view(studio).boundingBox();
  const [middle, side] = [[x + width / 2, y + height / 2].map(Math.round), 100];
  const rays = [];
  for (const [across, down] of [
    [0, 0],
    [side, 0],
    [0, side],
  ]) {
    await studio.settled();
    // Firefox does not tell its driver what a request holds, so the page's own call is overheard.
    await page.evaluate(() => {
      const { fetch } = window;
      window.probed = new Promise((resolve) => {
        window.fetch = (address, settings) => {
          if (address.endsWith("probe")) {
            window.fetch = fetch;
            resolve(JSON.parse(settings.body));
          }
          return fetch(address, settings);
        };
      });
    });
    await page.mouse.move(middle[0] + across, middle[1] + down);
    rays.push((await page.evaluate(() => window.probed)).request.rays[0]);
  }
  const [{ origin, direction }] = rays;
  const axes = rays.slice(1).map((ray) => minus(ray.direction, direction));
  const ahead = cross(...axes);
  return (point) => {
    const way = minus(point, origin);
    const onScreen = way.map((value) => (value * dot(direction, ahead)) / dot(way, ahead));
    const offset = minus(onScreen, direction);
    return axes.map((axis, index) => middle[index] + (side * dot(offset, axis)) / dot(axis, axis));
  };
}

/** Drags through pixels, and lets the page catch up at each. */
export async function stroke(studio, [first, ...rest], { shift = false } = {}) {
  const { mouse, keyboard } = studio.page;
  if (shift) await keyboard.down("Shift");
  await mouse.move(...first);
  await mouse.down();
  for (const pixel of rest) {
    await studio.settled();
    await mouse.move(...pixel);
  }
  await mouse.up();
  if (shift) await keyboard.up("Shift");
  await studio.settled();
}
