// Starts `hforge studio` on a folder of its own, and opens its page in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const HFORGE = path.resolve(process.env.HFORGE ?? "target/debug/hforge");
// A bake must be made afresh, and leave nothing in the user's cache.
process.env.HFORGE_CACHE = "";
/** The usual layout in few pixels, since each costs time in software. */
const COARSE = { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 0.25 };

export function launch() {
  const onPath = process.env.PATH.split(path.delimiter).map((dir) => path.join(dir, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  assert.ok(executablePath, "put chromium on PATH, or set CHROMIUM to a browser");
  // WebGL runs in software, as on a machine with no GPU. The rest of the page is quicker without it.
  const args = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
    "--disable-quic",
  ];
  return chromium.launch({ executablePath, args });
}

export class Studio {
  /** Whatever went wrong in the page without being caught. */
  errors = [];
  /** The kinds of the browser's own dialogs that have been shown, and accepted. */
  dialogs = [];
  contexts = new Set();
  server = {};

  /**
   * @param {import("playwright-core").Browser} browser
   * @param {Record<string, string | Buffer>} files What the folder starts with.
   */
  static async start(browser, files = {}, screen = COARSE) {
    const studio = new Studio();
    studio.folder = fs.mkdtempSync(path.join(tmpdir(), "hforge-studio-"));
    for (const [name, content] of Object.entries(files)) studio.write(name, content);
    studio.screen = screen;
    await studio.serve();
    await studio.#openWindow(await browser.newContext(screen));
    return studio;
  }

  async #openWindow(context) {
    const page = (this.page = await context.newPage());
    this.contexts.add(context);
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on("request", (request) => {
      if (!request.url().startsWith("http://127.0.0.1:")) this.errors.push(request.url());
    });
    page.on("dialog", (dialog) => this.dialogs.push(dialog.type()) && dialog.accept());
    await page.goto(this.server.address);
    await page.locator(".home").waitFor();
  }

  /** A second window on the same server, in a browser that shares no storage with the first. */
  async otherWindow() {
    const other = Object.assign(new Studio(), this);
    await other.#openWindow(await this.page.context().browser().newContext(this.screen));
    return other;
  }

  /** Starts the server. Every window shares the object that says which is running. */
  async serve() {
    const args = ["studio", this.folder, "--port", 0];
    const process = spawn(HFORGE, args, { stdio: ["ignore", "pipe", "ignore"] });
    const [address] = await once(createInterface(process.stdout), "line");
    Object.assign(this.server, { process, address });
  }

  /** The server gets no chance to tidy up. */
  async killServer() {
    const { process } = this.server;
    if (process.exitCode !== null || process.signalCode) return;
    process.kill("SIGKILL");
    await once(process, "exit");
  }

  /** Kills the server, starts another, and opens its address at the same file. */
  async restart() {
    await this.killServer();
    await this.serve();
    await this.page.goto(this.server.address + new URL(this.page.url()).hash);
    await this.opened();
  }

  async stop() {
    for (const context of this.contexts) await context.close();
    await this.killServer();
    fs.rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.errors, []);
  }

  /** What the server holds of a file, asked for without the page. */
  async state(path) {
    const { origin, searchParams } = new URL(this.server.address);
    const response = await fetch(`${origin}/api/file/state`, {
      method: "POST",
      headers: { authorization: `Bearer ${searchParams.get("token")}` },
      body: JSON.stringify({ path }),
    });
    const body = Buffer.from(await response.arrayBuffer());
    assert.ok(response.ok, body.toString());
    return JSON.parse(body.subarray(0, -4));
  }

  /** The server's document, once the page has sent all that it has to. */
  async document(path) {
    await this.settled();
    return (await this.state(path)).content;
  }

  exists(name) {
    return fs.existsSync(path.join(this.folder, name));
  }

  /** Runs the command in the folder. */
  hforge(...args) {
    return execFileSync(HFORGE, args, { cwd: this.folder, stdio: "pipe" }).toString();
  }

  read(name, encoding = "utf8") {
    return fs.readFileSync(path.join(this.folder, name), encoding);
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, name), content);
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  control(label, within = this.page) {
    return within.getByLabel(label, { exact: true });
  }

  /** The controls of one key or item of the file. */
  place(place) {
    return this.page.locator(`[data-place="${place}"]`);
  }

  /** Types a value into a box. */
  async enter(label, value, within = this.page) {
    await this.control(label, within).fill(String(value));
    await this.control(label, within).blur();
    await this.settled();
  }

  async open(file) {
    await this.page.getByTitle("All files").click();
    await this.page.locator(".cards").getByTitle(file, { exact: true }).click();
    await this.opened();
  }

  async opened() {
    await this.page.locator(".workspace, .failed").waitFor();
    await this.settled();
  }

  async press(keys) {
    await this.page.keyboard.press(keys);
    await this.settled();
  }

  /** Types into a box, and leaves the caret there. */
  async type(label, value, within = this.page) {
    await this.control(label, within).click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.press("Delete");
    await this.page.keyboard.type(String(value));
  }

  /** Waits until a control shows a value. */
  async shows(label, value, within = this.page) {
    const control = await this.control(label, within).elementHandle();
    await this.page.waitForFunction(([box, text]) => box.value === text, [control, String(value)]);
  }

  focused() {
    return this.page.evaluate(() => document.activeElement.ariaLabel);
  }

  notice(text) {
    return this.page.locator("#notice").getByText(text).waitFor();
  }

  /** @param {() => Promise<void>} choose Fills in the rest of the dialog. */
  async create(kind, name, choose = async () => {}) {
    await this.page.getByTitle("All files").click();
    await this.button(`New ${kind}`).click();
    await this.control("Name").fill(name);
    await choose();
    await this.button("Create").click();
    await this.page.locator(".workspace").waitFor();
    await this.settled();
  }

  async save() {
    await this.press("Control+s");
    await this.button("Saved").waitFor();
  }

  /** Waits until the page has had the answer to every call. */
  settled() {
    return this.page.evaluate(async () => {
      do await new Promise((resolve) => setTimeout(resolve));
      while (document.body.ariaBusy === "true");
    });
  }

  /** Drags through points that are fractions of an element's width and height. */
  async drag(element, points, steps = 1) {
    const { x, y, width, height } = await element.boundingBox();
    const { mouse } = this.page;
    const [first, ...rest] = points.map(([across, down]) => [
      x + across * width,
      y + down * height,
    ]);
    await mouse.move(...first);
    await mouse.down();
    for (const point of rest) await mouse.move(...point, { steps });
    await mouse.up();
    await this.settled();
  }
}
