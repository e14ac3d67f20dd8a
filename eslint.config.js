// scripts/lint installs these packages under target/, and names that folder in NODE_PATH.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["target/", "crates/throng-web/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
];
