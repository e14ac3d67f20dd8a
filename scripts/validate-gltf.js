// Runs the Khronos validator on self-contained glTF files. Prints each error, and fails if there is one.
//
// usage: node scripts/validate-gltf.js FILE...
"use strict";
const fs = require("fs");
const path = require("path");

const ERROR = 0;
const installed = path.join(__dirname, "..", "target", "gltf-validator", "node_modules", "gltf-validator");

async function main(files) {
  if (!fs.existsSync(installed)) {
    throw "The Khronos glTF validator is not installed. Run scripts/install-validator.";
  }
  const validator = require(installed);
  let failed = 0;
  for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
    const errors = report.issues.messages.filter((message) => message.severity === ERROR);
    for (const { code, pointer, message } of errors.slice(0, 20)) {
      console.log(`${file}: ${code} at ${pointer}: ${message}`);
    }
    failed += errors.length > 0;
  }
  console.log(`${files.length - failed} valid, ${failed} invalid`);
  process.exitCode = failed > 0 ? 1 : 0;
}

main(process.argv.slice(2)).catch((error) => {
  console.error(String(error));
  process.exitCode = 2;
});
