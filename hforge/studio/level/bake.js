// The Bake button: asks for an engine, and then lists what was written.

import { outputButton } from "../output.js";
import { chooseCard, tell } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

const ENGINES = [
  { value: "any", label: "Any engine", note: "glTF, heightmaps and a preview" },
  { value: "godot", label: "Godot", note: "Scenes with the terrain's material" },
  { value: "terrain3d", label: "Terrain3D", note: "Its images, for Godot" },
  { value: "unity", label: "Unity", note: "A terrain's heights and splat maps" },
  { value: "unreal", label: "Unreal", note: "A landscape's heights and layers" },
];

/** @param {import("./file.js").LevelFile} file */
export function bakeButton(file) {
  let engine = "any";
  async function ask() {
    const chosen = await chooseCard("Bake for", ENGINES, engine);
    engine = chosen || engine;
    return chosen ? { options: chosen === "any" ? {} : { for: chosen } } : undefined;
  }
  const title = "Save, and write the meshes, colliders and maps to the folder baked";
  return outputButton(file, {
    label: "Bake",
    title,
    route: "level/bake",
    progressRoute: "level/bake-progress",
    ask,
    report,
  });
}

/** @param {{summary: string, warnings: string[], files: Record<string, number | null>}} reply */
function report({ summary, warnings, files }) {
  const [headline, ...settings] = summary.split("\n");
  const kilobytes = new Intl.NumberFormat("en", { style: "unit", unit: "kilobyte" });
  const rows = Object.entries(files).map(([name, bytes]) =>
    h(
      "tr",
      {},
      h("td", {}, name),
      h("td", {}, bytes === null ? "a folder" : kilobytes.format(Math.ceil(bytes / 1000))),
    ),
  );
  tell("Baked", [
    h("p", {}, headline),
    settings.length > 0 && h("pre", "code", settings.map((line) => line.trim()).join("\n")),
    ...warnings.map((text) => h("p", "warning", text)),
    h("table", "files", rows),
  ]);
}
