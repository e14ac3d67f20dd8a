// The tarball in an empty Vite project, with the README's example.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { BUILT, difference, HOME, launch, pixels } from "./browser.js";

const [, example] = /```js\n(.*?)```/s.exec(readFileSync(`${HOME}/README.md`, "utf8"));
const { version, devDependencies } = JSON.parse(readFileSync(`${HOME}/package.json`));
const root = mkdtempSync(`${tmpdir()}/throng-`);
const settings = {
  root,
  logLevel: "error",
  server: { host: "127.0.0.1", port: 0 },
  preview: { host: "127.0.0.1", port: 0 },
};

let browser, vite;
before(async () => {
  writeFileSync(`${root}/package.json`, '{ "type": "module" }');
  writeFileSync(
    `${root}/index.html`,
    '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.js"></script>',
  );
  writeFileSync(`${root}/main.js`, example);
  const packages = ["vite", "three", "@types/three"].map((name) => `${name}@${devDependencies[name]}`);
  const flags = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  execFileSync("npm", ["install", ...flags, ...packages, `${BUILT}/throng-web-${version}.tgz`], { cwd: root });
  vite = await import(pathToFileURL(`${root}/node_modules/vite/dist/node/index.js`));
  browser = await launch();
});
after(async () => {
  await browser?.close();
  rmSync(root, { recursive: true });
});

async function assertWalks(server) {
  try {
    const page = await browser.open(server.resolvedUrls.local[0], { viewport: { width: 160, height: 120 } });
    let [last, moves] = [undefined, false];
    for (let tries = 0; tries < 200 && !moves && page.faults.length === 0; tries++) {
      await page.waitForTimeout(300);
      const picture = await pixels(page);
      moves = last !== undefined && difference(last, picture) > 0.02;
      last = new Set(picture.map(String)).size > 500 ? picture : undefined;
    }
    assert.deepEqual([page.faults, moves], [[], true]);
    await page.close();
  } finally {
    await server.close();
  }
}

test("the example is under 30 lines, and suits the package's types", () => {
  assert.ok(example.split("\n").length < 30);
  const flags = ["--noEmit", "--checkJs", "--strict", "--skipLibCheck", "--target", "esnext", "--module", "preserve"];
  execFileSync(`${HOME}/node_modules/.bin/tsc`, [...flags, "main.js"], { cwd: root, stdio: "inherit" });
});

test("it runs in development", async () => assertWalks(await (await vite.createServer(settings)).listen()));

test("it runs when it is built", async () => {
  await vite.build(settings);
  await assertWalks(await vite.preview(settings));
});
