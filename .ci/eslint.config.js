import js from "@eslint/js";
import globals from "globals";

// Paths start from the repository's root, where the script `lint` runs this.
export default [
  js.configs.recommended,
  {
    files: ["bindings/web/**", "hforge/studio/**", "integrations/three/**", "hf-io/src/**"],
    languageOptions: { globals: globals.browser },
  },
  { files: [".ci/*.js", "bindings/web/build.js"], languageOptions: { globals: globals.node } },
  // The tests run in Node.js, and hand some of their functions to the page.
  {
    files: [".ci/bindings/**", ".ci/browser/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
