// Times the benchmark's scene in one browser: three.js's own skinned meshes and mixers, and a crowd with and without LOD.
//
// usage: node crates/throng-web/benches/three.js MODEL.glb CLIP CLIP [ACTORS]
// Run `scripts/build-web target/web/out` first. With THRONG_WEB_GPU=1 it takes a real GPU, and otherwise SwiftShader.

import { readFileSync } from "node:fs";

import { inPage, launch } from "../tests/browser.js";

const [file, first, second, actors = 1000] = process.argv.slice(2);
const ROUNDS = 3;

async function prepare({ THREE, GLTFLoader, CrowdObject, loadModel }, { clips, count }) {
  const { clone } = await import("three/addons/utils/SkeletonUtils.js");
  const renderer = new THREE.WebGPURenderer();
  renderer.setSize(1280, 720);
  document.body.append(renderer.domElement);
  const columns = Math.ceil(Math.sqrt(count));
  const camera = new THREE.PerspectiveCamera(45, 1280 / 720, 0.1, 1000);
  camera.position.set(0, 0.5 * columns + 2, 1.5 * columns + 4);
  camera.lookAt(0, 0, 0);
  const indices = Array.from({ length: count }, (_, at) => at);
  const places = indices.map((at) => [2 * (at % columns) - columns + 1, 0, 2 * Math.floor(at / columns) - columns + 1]);
  const [theirs, ours] = [0, 1].map(() => new THREE.Scene().add(new THREE.DirectionalLight(0xffffff, 3)));

  const gltf = await new GLTFLoader().loadAsync("model.glb");
  const mixers = indices.map((at) => {
    const actor = clone(gltf.scene);
    actor.position.set(...places[at]);
    actor.rotation.y = at;
    theirs.add(actor);
    const mixer = new THREE.AnimationMixer(actor);
    for (const name of clips)
      mixer.clipAction(THREE.AnimationClip.findByName(gltf.animations, name)).setEffectiveWeight(0.5).play();
    return mixer.setTime((0.618034 * at) % 1);
  });

  const object = await CrowdObject.create(renderer);
  const samples = clips.map((clip, at) => `{ clip = ${JSON.stringify(clip)}, at = ${at} }`);
  const graph = `version = 1\nparameters = { mix = 0.5 }\nstate = [{ name = "both", blend = "mix", samples = [${samples}] }]`;
  const model = await loadModel("model.glb");
  const start = performance.now();
  const kind = object.crowd.addKind(model, { graph });
  const adding = performance.now() - start;
  object.crowd.spawn(kind, { positions: places.flat(), yaws: indices });
  ours.add(object);

  let seconds = 0;
  object.clock = () => seconds;
  globalThis.frame = async (lod) => {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    seconds += 1 / 60;
    if (lod) object.crowd.setLod(lod);
    else mixers.forEach((mixer) => mixer.update(1 / 60));
    renderer.render(lod ? ours : theirs, camera);
    const host = performance.now() - start;
    await object.crowd.device.queue.onSubmittedWorkDone();
    return [performance.now() - start, host];
  };
  const { vendor, architecture } = object.crowd.device.adapterInfo;
  return `On ${vendor} ${architecture}. Adding the baked model held the page for ${adding.toFixed(0)} ms.`;
}

const browser = await launch();
try {
  const page = await browser.open("/home/tests/pages/", { viewport: { width: 1280, height: 720 } });
  await page.route("**/model.glb", (route) => route.fulfill({ body: readFileSync(file) }));
  console.log(await inPage(page, prepare, { clips: [first, second], count: Number(actors) }));
  const times = new Map([null, "off", "high", "low"].map((lod) => [lod, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [lod, frames] of times) {
      for (let frame = 0; frame < 4; frame++) {
        const time = await page.evaluate((lod) => globalThis.frame(lod), lod);
        if (frame > 1) frames.push(time);
      }
      if (round === ROUNDS - 1) await page.screenshot({ path: `target/web/bench-${lod ?? "three"}.png` });
    }
  }
  const median = (lod, part) =>
    times
      .get(lod)
      .map((time) => time[part])
      .sort((a, b) => a - b)[ROUNDS];
  console.log("| | Frame, ms | As fast | In the page's thread, ms | As fast |\n|---|---|---|---|---|");
  for (const lod of times.keys()) {
    const cells = [0, 1].flatMap((part) => [
      median(lod, part).toFixed(1),
      `${(median(null, part) / median(lod, part)).toFixed(1)}×`,
    ]);
    console.log(`| ${lod ? `throng, LOD \`${lod}\`` : "three.js"} | ${cells.join(" | ")} |`);
  }
} finally {
  await browser.close();
}
