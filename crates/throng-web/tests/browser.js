// Chromium with WebGPU on its software adapter, and a server on loopback for what `scripts/build-web` wrote.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const HOME = path.resolve(import.meta.dirname, "..");
export const ROOT = path.resolve(HOME, "../..");
export const BUILT = path.resolve(ROOT, process.env.THRONG_WEB ?? "target/web/out");
export const CORPUS = path.resolve(ROOT, process.env.THRONG_CORPUS ?? "../shared");
/** For the options of a test that reads other people's files. */
export const WITH_CORPUS = { skip: !existsSync(`${CORPUS}/models`) && "there is no corpus" };

const FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  ...(process.env.THRONG_WEB_GPU
    ? []
    : ["--use-vulkan=swiftshader", "--use-angle=swiftshader", "--use-webgpu-adapter=swiftshader"]),
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const FOLDERS = { site: `${BUILT}/site`, home: HOME, corpus: CORPUS, assets: `${ROOT}/assets` };
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

function program() {
  const folders = process.env.PATH.split(path.delimiter);
  const found = ["chromium", "google-chrome"].flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.CHROMIUM ?? found.find(existsSync);
}

export async function launch() {
  const server = createServer(async ({ url }, response) => {
    const [, folder, ...rest] = decodeURIComponent(new URL(url, "http://127.0.0.1").pathname).split("/");
    const file = path.join(FOLDERS[folder] ?? BUILT, path.join("/", ...rest, rest.at(-1) ? "" : "index.html"));
    const bytes = await readFile(file).catch(() => undefined);
    response
      .writeHead(bytes ? 200 : 404, { "content-type": TYPES[path.extname(file)] ?? "application/octet-stream" })
      .end(bytes);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const browser = await chromium.launch({ executablePath: program(), args: FLAGS });
  return {
    origin,
    /** The page keeps its `faults` and its `requests`. */
    async open(address, options = {}, prepare = undefined) {
      const page = await browser.newPage({ viewport: { width: 320, height: 240 }, ...options });
      page.setDefaultTimeout(120_000);
      Object.assign(page, { faults: [], requests: [] });
      page.on("pageerror", (error) => page.faults.push(String(error.stack)));
      page.on("console", (line) => ["error", "warning"].includes(line.type()) && page.faults.push(line.text()));
      page.on("request", (request) => page.requests.push(`${request.method()} ${request.url()}`));
      if (prepare) await page.addInitScript(prepare);
      await page.goto(new URL(address, origin).href);
      return page;
    },
    async close() {
      await browser.close();
      server.close().closeAllConnections();
    },
  };
}

/** Runs a function of `tests/pages/kit.js` and an argument in a page, which must log no fault. */
export async function inPage(page, work, argument) {
  const result = await page
    .evaluate(`import("./kit.js").then((kit) => (${work})(kit, ${JSON.stringify(argument)}))`)
    .catch((error) => {
      throw new Error([error.message, ...page.faults.splice(0)].join("\n"));
    });
  assert.deepEqual(page.faults.splice(0), []);
  return result;
}

/** Each pixel as its red, green and blue. */
export async function pixels(page, options = {}) {
  const { data } = PNG.sync.read(await page.screenshot(options));
  return Array.from({ length: data.length / 4 }, (_, at) => [...data.subarray(4 * at, 4 * at + 3)]);
}

/** The share of two pictures' pixels that differ. */
export const difference = (one, other) =>
  one.filter((pixel, at) => pixel.some((byte, channel) => Math.abs(byte - other[at][channel]) > 12)).length /
  one.length;
