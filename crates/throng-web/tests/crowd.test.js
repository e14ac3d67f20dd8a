// The package, on a device of its own.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { HOME, inPage, launch, WITH_CORPUS } from "./browser.js";

let browser, page;
before(async () => {
  browser = await launch();
  page = await browser.open("/home/tests/pages/");
});
after(() => browser.close());

test("its module is at most 1.5 MB gzipped", () => {
  const { length } = gzipSync(readFileSync(`${HOME}/dist/wasm/crowd_bg.wasm`));
  assert.ok(length <= 1.5e6, `${length} bytes`);
});

test("poses that are read back match the CPU twin, and three.js's own animation", async () => {
  const { twin, mixer, travel } = await inPage(page, async ({ newCrowd, run, people, person, GLTFLoader, THREE }) => {
    const { crowd, kind } = await newCrowd();
    const actors = crowd.spawn(kind, {
      positions: [0, 0, 0, 3, 0, 1, -2, 1, 9, 500, 0, 0],
      yaws: [0, 1, 2, 3],
      scales: [1, 0.5, 2, 1],
    });
    crowd.set(actors, "speed", [0, 0.7, 1.8, 2.6]);
    crowd.play(actors[0], "wave", { fade: 0 });
    crowd.setPhase(actors[0], 0);
    await run(crowd, 0, 0.5);
    crowd.play(actors[3], "cheer", { fade: 1 });
    const before = crowd.joints(actors, "LeftFoot");
    await run(crowd, 0.6, 0.8);
    const joints = ["Hips", "Head", "RightHand", "LeftFoot"].filter((name) => person.joints.includes(name));
    const read = joints.map((joint) => crowd.readJoints(actors, joint));
    crowd.update(0.9);
    const found = await Promise.all(read);
    const apart = (a, b) => Math.max(...a.map((number, at) => Math.abs(number - b[at])));

    const { scene, animations } = await new GLTFLoader().loadAsync(people[0].href);
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(THREE.AnimationClip.findByName(animations, "wave")).play();
    mixer.setTime(0.9);
    scene.updateMatrixWorld();
    return {
      twin: joints.map((joint, at) => apart(found[at], crowd.joints(actors, joint))),
      mixer: joints.map((joint, at) =>
        apart(scene.getObjectByName(joint).matrixWorld.elements.slice(12), found[at].slice(12)),
      ),
      travel: apart(before, found[3]),
    };
  });
  assert.ok(twin.length === 4 && twin.every((apart) => apart < 1e-3), `${twin}`);
  assert.ok(mixer.every((apart) => apart < 2e-3) && travel > 0.1, `${mixer} ${travel}`);
});

test("typed arrays place actors, and what is left out stays", async () => {
  const found = await inPage(page, async ({ newCrowd }) => {
    const { crowd, kind } = await newCrowd();
    const actors = crowd.spawn(kind, { positions: new Float32Array([0, 0, 0, 5, 0, 0]), velocities: [0, 0, 2] });
    crowd.update(0);
    crowd.place(actors.subarray(1), { positions: new Float64Array([1e6, 0, 0.25]) });
    crowd.update(0);
    crowd.update(1.5);
    const positions = [...crowd.positions(actors)];
    crowd.despawn(actors[0]);
    return [positions, crowd.size];
  });
  assert.deepEqual(found, [[0, 0, 3, 1e6, 0, 3.25], 1]);
});

test("a graph file's parameters choose clips, whose events come with their times", async () => {
  const { idle, walking, hit, box, actors } = await inPage(page, async ({ newCrowd, run, person }) => {
    const graph = `version = 1
      parameters = { going = false }
      state = [{ name = "stand", clip = "idle" }, { name = "go", clip = "walk" }]
      transition = [{ from = "stand", to = "go", when = "going" }]`;
    const [{ crowd, kind }, events] = [await newCrowd(person, { graph }), []];
    const actors = crowd.spawn(kind, { positions: [0, 0, 0, 2, 0, 0] });
    crowd.onEvents = (more) => events.push(...more);
    crowd.subscribe(actors[1]);
    await run(crowd, 0, 1);
    const [idle, hit] = [events.splice(0), crowd.pick([2, 5, 0], [0, -3, 0])];
    crowd.set(actors, "going", true);
    await run(crowd, 1.1, 3);
    return { idle, walking: events, hit, box: [...crowd.actorsInBox([-1, 0, -1], [1, 1, 1])], actors: [...actors] };
  });
  assert.deepEqual([idle, box, hit.actor, hit.joint], [[], [actors[0]], actors[1], "Head"]);
  assert.ok(Math.abs(hit.distance - 3.25) < 0.2 && walking.length >= 3, `${hit.distance} ${walking.length}`);
  for (const { actor, name, clip, seconds } of walking) {
    assert.ok(actor === actors[1] && name === "footstep" && clip === "walk" && seconds > 1 && seconds <= 3.01);
  }
});

test("a crowd walks round a wall to its goal, can be picked there, and outlives its device", async () => {
  const { ways, picked, put } = await inPage(page, async ({ Crowd, newDevice, person, run }) => {
    const crowd = await Crowd.create(await newDevice());
    crowd.setFloor({ wkt: "POLYGON ((0 0, 10 0, 10 6, 0 6, 0 0), (4 0.1, 6 0.1, 6 4, 4 4, 4 0.1))" });
    const actors = crowd.spawn(crowd.addKind(person), { positions: [1, 0, -1, 2, 0, -1, 1, 0, -2] });
    crowd.walk(actors, crowd.addGoal([8.5, 0, -1.5], 1));
    const ways = [];
    for (let seconds = 0; seconds < 18; seconds += 0.5) {
      await run(crowd, seconds, seconds + 0.25, 0.25);
      ways.push([...crowd.positions(actors)]);
      if (seconds === 4) {
        crowd.device.destroy();
        await crowd.moveTo(await newDevice());
      }
    }
    const [x, , z] = ways.at(-1);
    const picked = crowd.pick([x, 5, z], [0, -1, 0])?.actor === actors[0];
    crowd.walk(actors[0], []);
    crowd.place(actors[0], { positions: [2, 0, -3] });
    await run(crowd, 18, 19);
    return { ways, picked, put: [...crowd.positions(actors[0])].map(Math.round) };
  });
  assert.deepEqual([put[0], put[2]], [2, -3]);
  const places = (way) => [0, 3, 6].map((at) => [way[at], -way[at + 2]]);
  assert.ok(ways.flatMap(places).every(([x, y]) => x < 4 || x > 6 || y > 4));
  assert.ok(places(ways.at(-1)).every(([x, y]) => Math.hypot(x - 8.5, y - 1.5) < 1.5) && picked, `${ways.at(-1)}`);
  assert.ok(
    places(ways[9]).every(([x]) => x > 2.5),
    `they started again: ${ways[9]}`,
  );
});

test("it draws into any textures, in daylight unless it is told otherwise", async () => {
  const [corner, middle] = await inPage(page, async ({ newCrowd, THREE }) => {
    const { crowd, kind } = await newCrowd();
    const { device } = crowd;
    crowd.spawn(kind, { positions: [0, 0, 0] });
    const canvas = new OffscreenCanvas(64, 64);
    canvas.getContext("webgpu").configure({ device, format: "rgba8unorm" });
    const depth = device.createTexture({
      size: [64, 64],
      format: "depth32float",
      usage: GPUTextureUsage.RENDER_ATTACHMENT,
    });
    const toClip = new THREE.Matrix4().makePerspective(
      -0.05,
      0.05,
      0.05,
      -0.05,
      0.1,
      100,
      THREE.WebGPUCoordinateSystem,
      true,
    ).elements;
    crowd.update(0, [{ eye: [0, 1.2, 2], toClip, height: 64, reversedDepth: true }]);
    crowd.draw(0, { colour: canvas.getContext("webgpu").getCurrentTexture(), depth, reversedDepth: true });
    const copy = new OffscreenCanvas(64, 64).getContext("2d", { willReadFrequently: true });
    copy.drawImage(canvas, 0, 0);
    return [1, 32].map((at) => Math.max(...copy.getImageData(at, at, 1, 1).data.subarray(0, 3)));
  });
  assert.ok(corner === 0 && middle > 60, `${corner} ${middle}`);
});

test("a mistake is an Error that names it, and the crowd carries on", async () => {
  const { messages, size } = await inPage(page, async ({ Crowd, newCrowd, refusal, loadModel, person }) => {
    const { crowd, kind } = await newCrowd();
    const [actor, gone] = crowd.spawn(kind, { positions: [0, 0, 0, 1, 0, 0] });
    crowd.despawn(gone);
    const mistakes = {
      "Did you mean|walk": () => crowd.play(actor, "wolk"),
      sped: () => crowd.set(actor, "sped", 1),
      "actor.*(stale|despawned|gone|removed)|(stale|despawned).*actor": () => crowd.despawn([actor, gone]),
      "0.5 is no actor": () => crowd.trigger(0.5, "hit"),
      "2 numbers in yaws, for 3 actors": () => crowd.spawn(kind, { positions: new Float32Array(9), yaws: [1, 2] }),
      "4 numbers in positions": () => crowd.spawn(kind, { positions: [0, 0, 0, 0] }),
      "a position must be": () => crowd.place(actor, { positions: [NaN, 0, 0] }),
      "flat array": () => crowd.spawn(kind, { positions: [[0, 0, 0]] }),
      '"position" is none of positions': () => crowd.place(actor, { position: [0, 0, 0] }),
      '"CPU" is none of': () => crowd.setProcessor("CPU"),
      "the time is NaN": () => crowd.update(undefined),
      "must be a string": () => crowd.play(actor, 7),
      "no kind": () => crowd.spawn(99, { positions: [0, 0, 0] }),
      "await loadModel": () => crowd.addKind(Promise.resolve(person)),
      staets: () => crowd.addKind(person, { graph: "version = 1\nstaets = 3" }),
      setFloor: () => crowd.walk(actor, 0),
      GPUTexture: () => crowd.draw(0, { colour: {}, depth: {} }),
      GPUDevice: () => Crowd.create(undefined),
      "cut short|truncated|ends": () => loadModel(person.bytes.slice(0, 5000)),
      "HTML page": () => loadModel("index.html"),
      empty: () => loadModel(new Uint8Array()),
      abort: () => loadModel(person.bytes, { signal: AbortSignal.abort() }),
    };
    const messages = [];
    for (const [words, mistake] of Object.entries(mistakes)) messages.push([words, await refusal(mistake)]);
    crowd.update(0);
    const { size } = crowd;
    crowd.dispose();
    return { messages: [...messages, ["disposed", await refusal(() => crowd.update(1))]], size };
  });
  for (const [words, message] of messages) assert.match(message, new RegExp(words));
  assert.equal(size, 1);
});

test(
  "a baked model isn't baked again, and other importers are fetched only for other formats",
  WITH_CORPUS,
  async () => {
    const page = await browser.open("/home/tests/pages/");
    const fetched = () => page.requests.some((request) => request.endsWith("importers_bg.wasm"));
    const isKept = await inPage(page, async ({ loadModel, person }) => {
      // Baking would write the file anew, with our own name in it.
      const marked = person.bytes.slice();
      marked[new TextDecoder("latin1").decode(marked).indexOf('"generator":"') + 13] = 35;
      return (await loadModel(marked)).bytes.every((byte, at) => byte === marked[at]);
    });
    assert.ok(isKept && !fetched());
    const models = await inPage(page, async ({ loadModel, newCrowd, people }) => {
      const stroll = new File([await (await fetch("/corpus/models/bvh/delfem2/walk.bvh")).blob()], "stroll.bvh");
      const models = [
        await loadModel("/corpus/models/fbx/ozz_robot/robot.fbx"),
        await loadModel(people[1], { clips: [stroll], retarget: true }),
      ];
      for (const model of models) await newCrowd(model);
      return models.map(({ clips, height }) => [clips.length, height.toFixed(1)]);
    });
    assert.deepEqual(models, [
      [1, "0.2"],
      [13, "1.8"],
    ]);
    assert.ok(fetched());
  },
);
