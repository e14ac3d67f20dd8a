// The demo page, as a visitor uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { CORPUS, difference, launch, pixels, ROOT, WITH_CORPUS } from "./browser.js";

const PERSON = readFileSync(`${ROOT}/assets/people/person-3.glb`);
const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 0.5, hasTouch: true, isMobile: true };
/** Between the heading and the panel. */
const CROWD = { clip: { x: 4, y: 130, width: 352, height: 230 } };

let browser, page;
before(async () => {
  browser = await launch();
  page = await browser.open("/site/?actors=20", PHONE, () => {
    const { configure } = GPUCanvasContext.prototype;
    GPUCanvasContext.prototype.configure = function (options) {
      globalThis.device = options.device;
      return configure.call(this, options);
    };
  });
  await shows(page, "#summary", /^20 actors · .* fps/);
});
after(() => browser.close());

async function shows(page, selector, words) {
  await page
    .locator(selector)
    .filter({ hasText: words })
    .waitFor()
    .catch(async (error) => {
      throw new Error(
        [error.message, await page.textContent(selector), await page.textContent("#message"), ...page.faults].join(
          "\n",
        ),
      );
    });
}

/** Once what was asked for is on the screen, with no message over it. */
async function picture() {
  await page.evaluate(async () => {
    document.querySelector("#dismiss").click();
    for (let frames = 0; frames < 3; frames++) {
      await new Promise(requestAnimationFrame);
      await globalThis.device.queue.onSubmittedWorkDone();
    }
  });
  await page.locator("#poster").waitFor({ state: "hidden" });
  assert.deepEqual(page.faults.splice(0), []);
  return pixels(page, CROWD);
}

async function pause(isPaused) {
  if ((await page.textContent("#pause")) === (isPaused ? "Pause" : "Play")) await page.tap("#pause");
}

/** Each is a name and its bytes. */
async function drop(...files) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of files) transfer.items.add(new File([Uint8Array.fromBase64(bytes)], name));
      return transfer;
    },
    files.map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]),
  );
  await page.dispatchEvent("#stage", "dragover", { dataTransfer });
  assert.ok(await page.isVisible("#drop"));
  await page.dispatchEvent("#stage", "drop", { dataTransfer });
}

/** The built-in person, with its JSON changed. */
function edited(change) {
  const length = PERSON.readUInt32LE(12);
  const file = JSON.parse(PERSON.subarray(20, 20 + length));
  change(file);
  const json = Buffer.from(JSON.stringify(file));
  const padded = Buffer.concat([json, Buffer.alloc(-json.length & 3, " ")]);
  const glb = Buffer.concat([PERSON.subarray(0, 20), padded, PERSON.subarray(20 + length)]);
  glb.writeUInt32LE(glb.length, 8);
  glb.writeUInt32LE(padded.length, 12);
  return glb;
}

test("it opens on people who walk, with the frame's times and counts, and fits a phone", async () => {
  assert.ok(difference(await picture(), await picture()) > 0.005);
  await page.tap("summary");
  await shows(page, "#profile", /host.*ms.*\d+ calls, [1-9]\d* triangles/);
  await page.tap("summary");
  for (const control of await page.locator("#panel :is(button, input, summary):visible").all()) {
    const { x, y, width, height } = await control.boundingBox();
    assert.ok(
      x >= 0 && x + width <= 360 && y > 370 && y + height <= 640 && height >= 24,
      `${await control.evaluate((it) => it.outerHTML)} ${y}`,
    );
  }
  assert.ok(!page.requests.some((request) => request.includes("importers_bg")));
});

test("the slider, the modes and the camera work by keyboard and by touch", async () => {
  await page.press("#stage", " ");
  const still = await picture();
  assert.equal(difference(still, await picture()), 0);
  for (const mode of ["gpu-packed", "cpu", "gpu"]) {
    await page.tap(`[value=${mode}]`);
    assert.ok(difference(still, await picture()) < 0.01, mode);
    await page.tap("summary");
    await shows(page, "#profile", mode === "cpu" ? /ms, \d{5,} bytes uploaded/ : /ms, \d{1,4} bytes uploaded/);
    await page.tap("summary");
  }

  const touch = await page.context().newCDPSession(page);
  const swipe = async (...moves) => {
    for (const [at, xs] of [...moves, []].entries()) {
      const type = at === 0 ? "touchStart" : xs.length ? "touchMove" : "touchEnd";
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 250, id })) });
    }
  };
  const keys = ["ArrowLeft", "ArrowUp", "-"].map((key) => () => page.press("#stage", key));
  for (const move of [...keys, () => swipe([100], [140], [200]), () => swipe([150, 210], [120, 240], [90, 270])]) {
    await move();
    assert.ok(difference(still, await picture()) > 0.02, String(move));
    await page.press("#stage", "Home");
  }
  assert.ok(difference(still, await picture()) < 0.01);

  await page.press("#actors", "ArrowRight");
  await shows(page, "#summary", /^30 actors/);
  await page.tap("#actors", { position: { x: 3, y: 14 } });
  await shows(page, "#summary", /^1 actor\b/);
  await page.fill("#actors", "9");
  await shows(page, "#summary", /^10 actors/);
});

test("it goes on after a lost device", async () => {
  await pause(false);
  await page.evaluate(() => globalThis.device.destroy());
  await shows(page, "#message", /was lost/);
  page.faults.length = 0;
  const first = await picture();
  assert.ok(new Set(first.map(String)).size > 300 && difference(first, await picture()) > 0.002);
});

test("a damaged file gives a message, and the crowd walks on", async () => {
  for (const [name, bytes, words] of [
    ["cut.glb", PERSON.subarray(0, 90_000), /"cut.glb".*(cut short|bytes)/],
    ["photo.png", readFileSync(`${ROOT}/docs/plaza.png`), /a PNG image, not a model/],
    [
      "noise.fbx",
      Buffer.concat([Buffer.from("Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0", "latin1"), PERSON]),
      /"noise.fbx"/,
    ],
    ["tracks.csv", "id,time,x,y\n1,0,0,0\n1,1,one,0\n", /"tracks.csv", line 3/],
    ["run.sqlite", "SQLite format 3\0", /throng replay/],
  ]) {
    await drop([name, bytes]);
    await shows(page, "#notice.error", words);
  }
  assert.ok(difference(await picture(), await picture()) > 0.002);
});

test("a dropped model becomes the crowd, its names stay text, and nothing is uploaded", async () => {
  const magenta = (picture) =>
    picture.filter(([red, green, blue]) => red > 2 * green + 30 && blue > 2 * green + 30).length;
  const [name, clip] = ["<img src=x onerror=alert(1)>", "<b>walk</b> & 頭"];
  const glb = edited((file) => {
    file.animations[0].name = clip;
    for (const material of file.materials) {
      Object.assign(material, { emissiveFactor: [1, 0, 1], pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1] } });
    }
  });
  const before = magenta(await picture());
  await drop([`${name}.glb`, glb], ["licence.txt", "none"]);
  await shows(page, "#message", `${name}, with the clips ${clip}`);
  assert.equal(await page.locator("#notice :is(img, b)").count(), 0);
  assert.ok(magenta(await picture()) > before + 500);
  assert.ok(
    page.requests.every((request) => request.startsWith(`GET ${browser.origin}/site/`)),
    `${page.requests}`,
  );
});

test("a VRM with no clips borrows ours, through the button", async () => {
  const buffer = edited((file) => {
    const hips = { node: file.nodes.findIndex(({ name }) => name === "Hips") };
    Object.assign(file, {
      animations: undefined,
      extensionsUsed: ["VRMC_vrm"],
      extensions: { VRMC_vrm: { specVersion: "1.0", humanoid: { humanBones: { hips } } } },
    });
  });
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.press("#open", "Enter")]);
  await chooser.setFiles({ name: "avatar.vrm", mimeType: "model/gltf-binary", buffer });
  await shows(page, "#message", /avatar, with the clips .*walk.*borrows ours/s);
});

test("an FBX comes with its files of clips, and more can follow", WITH_CORPUS, async () => {
  const file = (name) => [name.split("/").pop(), readFileSync(`${CORPUS}/models/${name}`)];
  await drop(...["run", "skeleton", "walk"].map((name) => file(`fbx/ozz_pab/${name}.fbx`)));
  await shows(page, "#message", /^skeleton, with the clips walk, run/);
  await drop(["stroll.bvh", file("bvh/delfem2/walk.bvh")[1]]);
  await shows(page, "#message", /^skeleton, with the clips walk, run, stroll/);
  assert.ok(difference(await picture(), await picture()) > 0.002);
});

test("a dropped table is replayed, can be scrubbed and coloured, and Reset brings the plaza back", async () => {
  await pause(true);
  await drop(["run.csv", "id;time;x;y\n1;0;-2;0\n1;10;2;0\n2;5;0;1\n2;10;0;1,5\n"]);
  await shows(page, "#message", "Replaying run.csv");
  await shows(page, "#summary", /^1 actor\b/);
  await page.fill("#time", "750");
  await shows(page, "#summary", /^2 actors/);
  await shows(page, "#clock", "7.5 s");
  const clothed = await picture();
  await page.tap("[value=speed]");
  await shows(page, "#legend", "Speed (m/s), from 0 to 1.6");
  assert.ok(difference(clothed, await picture()) > 0.005);
  await drop(["other.glb", PERSON], ["one.csv", "id,time,x,y\n1,0,0,0\n1,9,9,0\n"]);
  await shows(page, "#message", /Replaying one.csv.*other, with the clips/s);
  await page.tap("#reset");
  await shows(page, "#summary", /^10 actors/);
  assert.ok((await page.isVisible("#actors")) && !(await page.isVisible("#time")));
});

test("a link names the model and the count, and one that is wrong says so", async () => {
  await page.goto(`${browser.origin}/site/?actors=7&model=/assets/people/person-5.glb`);
  await shows(page, "#message", /^person-5, with the clips/);
  await shows(page, "#summary", /^7 actors/);
  await page.goto(`${browser.origin}/site/?actors=lots&model=/assets/missing.glb`);
  await shows(page, "#message", /number of actors must be.*missing.glb" can't be fetched: its server says 404/s);
  await shows(page, "#summary", /^\d+ actors/);
  await page.close();
});

test("a slow device gets fewer actors", async () => {
  const page = await browser.open("/site/?model=/assets/people/person-3.glb", {}, () => {
    GPUQueue.prototype.onSubmittedWorkDone = () => new Promise((done) => setTimeout(done, 400));
  });
  await shows(page, "#summary", /^[5-9]0 actors/);
  await page.close();
});

test("with no WebGPU it shows a picture, and says why", async () => {
  for (const [prepare, words] of [
    [() => delete Navigator.prototype.gpu, /needs WebGPU, which this browser lacks/],
    [() => (GPU.prototype.requestAdapter = async () => null), /no graphics adapter/],
  ]) {
    const page = await browser.open("/site/", PHONE, prepare);
    await shows(page, "#message", words);
    await page.locator("#poster").evaluate((poster) => poster.decode());
    assert.ok(
      new Set((await pixels(page, { clip: { x: 0, y: 400, width: 360, height: 200 } })).map(String)).size > 1000,
    );
    assert.deepEqual(page.faults, []);
  }
});
