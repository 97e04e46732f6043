// Lists a crate's public items from the pages that rustdoc wrote for it.
// Usage: node public-api.js target/doc/hf_grid

import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";

const ENTITIES = { lt: "<", gt: ">", amp: "&", quot: '"', "#39": "'" };

/**
 * The code in some HTML, on one line.
 * @param {string} html
 */
function plain(html) {
  const entities = /** @type {Record<string, string>} */ (ENTITIES);
  return html
    .replace(/<summary[^>]*>.*?<\/summary>|<a href="#" class="tooltip".*?<\/a>/gs, "")
    .replace(/<div[^>]*>/g, " ")
    .replace(/<[^>]*>|\/\/ (Required|Provided) .*/g, "")
    .replace(/&(lt|gt|amp|quot|#39);/g, (_, name) => entities[name])
    .replace(/\s+/g, " ")
    .replace(/\( /g, "(")
    .replace(/, \)/g, ")")
    .trim();
}

/**
 * @param {string} html
 * @param {RegExp} pattern Its first group is a piece of code.
 */
function codeIn(html, pattern) {
  return [...html.matchAll(pattern)].map((match) => plain(match[1]));
}

/**
 * An item's declaration, its own methods, and then the traits that it has.
 * @param {string} page
 */
function describe(page) {
  const parts = page.split('<h2 id="');
  const section = (/** @type {string} */ id) => parts.find((one) => one.startsWith(id)) ?? "";
  const headers = /<h3 class="code-header">(.*?)<\/h3>/gs;
  const members = codeIn(section("implementations"), /<h4 class="code-header">(.*?)<\/h4>/gs);
  const traits = codeIn(section("trait-implementations") + section("synthetic-"), headers)
    .map((header) => header.replace(/^impl(<.*?>)? (.*?) for .*/, "$2"))
    .filter((name) => !/^!|Freeze|Unpin|UnwindSafe|Structural/.test(name));
  const implementors = codeIn(section("foreign-impls") + section("implementors"), headers);
  const lines = [
    ...members,
    ...implementors,
    ...(traits.length ? [`impl ${traits.join(", ")}`] : []),
  ];
  // An alias's page also declares what it stands for.
  const [declaration] = codeIn(page, /<pre class="rust item-decl">(.*?)<\/pre>/gs);
  if (!declaration) return [];
  return [declaration.replace(/(: &str) = ".*/, "$1;"), ...lines.map((line) => `    ${line}`)];
}

const folder = process.argv[2];
const pages = readdirSync(folder, { recursive: true, encoding: "utf8" });
for (const name of pages.filter((one) => /\.\w+\.html$/.test(one)).sort()) {
  const lines = describe(readFileSync(path.join(folder, name), "utf8"));
  const module = path.dirname(name) === "." ? "" : `${path.dirname(name)}: `;
  if (lines.length) console.log(module + lines.join("\n"));
}
