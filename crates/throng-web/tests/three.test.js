// The crowd among the things of a three.js scene.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { inPage, launch } from "./browser.js";

// The renderers of one page share the camera of their last pass, so they must agree on which way depth runs.
let browser, page, reversed;
before(async () => {
  browser = await launch();
  [page, reversed] = [await browser.open("/home/tests/pages/"), await browser.open("/home/tests/pages/")];
});
after(() => browser.close());

for (const [name, options] of Object.entries({
  "by default": {},
  "with 4 samples and reversed depth": { antialias: true, reversedDepthBuffer: true },
  "straight onto the canvas, with a stencil": { stencil: true, linear: true },
})) {
  test(`a box and the crowd hide each other, and glass is laid over both, ${name}`, async () => {
    const seen = await inPage(
      options.reversedDepthBuffer ? reversed : page,
      async ({ stage, THREE }, { linear, ...options }) => {
        const { renderer, scene, crowd, kind, add, shoot } = await stage(options);
        if (linear) renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
        scene.add(new THREE.AmbientLight(0xffffff, 3));
        // So many that the hidden ones are looked for. All but three are behind the wall.
        const hidden = Array.from({ length: 80 }, (_, at) => [at / 40 - 1, 0, -3]).flat();
        crowd.setTint(crowd.spawn(kind, { positions: [-1, 0, 0, 0, 0, 0, 1, 0, 0, ...hidden] }), [0, 1, 0]);
        const plain = (color, more) => new THREE.MeshBasicNodeMaterial({ color, ...more });
        add(new THREE.BoxGeometry(9, 9, 0.1), plain(0x0000ff), 0, 1, -1);
        const box = add(new THREE.BoxGeometry(0.4, 0.4, 0.1), plain(0xff0000), -0.75, 1.15, 1);
        add(new THREE.PlaneGeometry(0.4, 0.4), plain(0xff0000, { transparent: true, opacity: 0.5 }), 0.75, 1.15, 1);
        const first = await shoot();
        box.position.set(-1.15, 1.25, -0.6);
        const second = await shoot();
        return [first(32, 57), first(64, 57), first(96, 57), first(48, 57), second(32, 57)];
      },
      options,
    );
    const has = (pixel) => ["red", "green", "blue"].filter((_, channel) => pixel[channel] > 12).join(" ");
    assert.deepEqual(seen.map(has), ["red", "green", "red green", "blue", "green"]);
  });
}

test("a ball of ours is lit and fogged as one of three.js's is, wherever its object is", async () => {
  const apart = await inPage(page, async ({ stage, ball, THREE }) => {
    const [{ renderer, scene, object, crowd, shoot }, { model, mesh }] = [await stage(), await ball()];
    crowd.setLod("off");
    crowd.spawn(crowd.addKind(model), { positions: [0, 0, 1], scales: 0.5 });
    object.position.set(-2, 1, 0);
    object.rotation.y = Math.PI / 2;
    object.scale.setScalar(2);
    mesh.position.set(0, 1, 0);
    scene.add(mesh);
    const at = (light, ...position) => (light.position.set(...position), light);
    const sky = new THREE.DataTexture(new Uint8Array(4 * 256 * 128), 256, 128);
    sky.image.data.forEach(
      (_, at) => (sky.image.data[at] = [at % 1024 < 512 ? 250 : 0, at < 65536 ? 0 : 250, 60, 255][at % 4]),
    );
    Object.assign(sky, { mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true });
    const cases = {
      sun: {
        lights: [
          at(new THREE.DirectionalLight(0xffddaa, 2), 3, 2, 1),
          new THREE.HemisphereLight(0x88aaff, 0x442200, 1),
        ],
      },
      lamps: {
        lights: [
          at(new THREE.PointLight(0xff8800, 9), 2, 1, 2),
          at(new THREE.SpotLight(0x0088ff, 20, 0, 1.2), -2, 3, 2),
        ],
      },
      fog: { lights: [new THREE.AmbientLight(0xffffff, 1)], fog: new THREE.Fog(0xff0000, 3, 4.5) },
      "squared fog": { lights: [new THREE.AmbientLight(0xffffff, 1)], fog: new THREE.FogExp2(0x00ff00, 0.2) },
      environment: { lights: [], environment: sky },
    };
    const apart = {};
    for (const [name, { lights, fog = null, environment = null }] of Object.entries(cases)) {
      const group = new THREE.Group();
      lights.forEach((light) => group.add(light));
      Object.assign(scene.add(group), { fog, environment });
      scene.environmentRotation.y = 1;
      if (environment) mesh.material = new THREE.MeshPhysicalNodeMaterial({ color: 0xaaaaaa, specularIntensity: 0 });
      const pictures = [];
      for (const isOurs of [true, false]) {
        [object.visible, mesh.visible] = [isOurs, !isOurs];
        pictures.push((await shoot()).all.flat());
      }
      const lit = pictures[1].map((byte, at) => [byte, pictures[0][at]]).filter(([a, b]) => a + b > 0);
      apart[name] = lit.reduce((sum, [a, b]) => sum + Math.abs(a - b), 0) / lit.length;
      scene.remove(group);
    }
    renderer.dispose();
    return apart;
  });
  // The mean difference, in steps of a byte. The two blur an environment in their own ways.
  for (const [name, steps] of Object.entries(apart))
    assert.ok(steps < (name === "environment" ? 6 : 1), JSON.stringify(apart));
});

for (const reversedDepthBuffer of [false, true]) {
  test(`it casts shadows and takes them, from its first frame${reversedDepthBuffer ? ", with reversed depth" : ""}`, async () => {
    const seen = await inPage(
      reversedDepthBuffer ? reversed : page,
      async ({ stage, THREE }, options) => {
        const { scene, object, crowd, kind, add, shoot } = await stage(options);
        const sun = Object.assign(new THREE.DirectionalLight(0xffffff, 3), { castShadow: true });
        sun.position.set(-6, 0, 6);
        scene.add(sun);
        crowd.spawn(kind, { positions: [-1, 0, 0, 1, 0, 0] });
        const matte = new THREE.MeshLambertNodeMaterial();
        const wall = Object.assign(add(new THREE.BoxGeometry(9, 9, 0.1), matte, 0, 1, -1.05), { castShadow: false });
        scene.add(Object.assign(new THREE.Group(), { renderOrder: -1 }).add(wall));
        // Out of sight, between the sun and the one on the right.
        add(new THREE.BoxGeometry(1, 3, 0.1), matte, -3, 1, 4);
        const look = async () => {
          const picture = await shoot();
          return [picture(32, 58), picture(96, 58), picture(64, 59), picture(50, 59)].map(
            (pixel) => Math.max(...pixel) > 30,
          );
        };
        const shaded = await look();
        object.castShadow = object.receiveShadow = false;
        return [shaded, await look()];
      },
      { reversedDepthBuffer },
    );
    // Whether these are lit: the two actors, the wall behind the first as the sun sees it, and the wall beside that.
    assert.deepEqual(seen, [
      [true, false, false, true],
      [true, true, true, true],
    ]);
  });
}

test("it is drawn in a viewport, in a post-processing pass and through an orthographic camera", async () => {
  const [plain, left, right, processed, flat] = await inPage(page, async ({ stage, THREE }) => {
    const { renderer, scene, camera, crowd, kind, shoot } = await stage();
    scene.add(new THREE.AmbientLight(0xffffff, 6));
    crowd.spawn(kind, { positions: [0, 0, 0] });
    const covered = (picture, counts = () => true) =>
      picture.all.filter((pixel, at) => Math.max(...pixel) > 9 && counts(at % 128)).length;
    const plain = covered(await shoot());
    renderer.setViewport(0, 0, 64, 128);
    const half = await shoot();
    renderer.setViewport(0, 0, 128, 128);
    const { pass } = await import("three/tsl");
    const pipeline = new THREE.RenderPipeline(renderer, pass(scene, camera));
    const processed = covered(await shoot(() => pipeline.render()));
    const flat = new THREE.OrthographicCamera(-2, 2, 3, -1, -10, 10);
    return [
      plain,
      covered(half, (x) => x < 64),
      covered(half, (x) => x >= 64),
      processed,
      covered(await shoot(() => renderer.render(scene, flat))),
    ];
  });
  assert.ok(plain > 400 && right === 0, `${plain} ${right}`);
  for (const covered of [2 * left, processed, flat])
    assert.ok(Math.abs(covered / plain - 1) < 0.12, `${covered} of ${plain}`);
});

test("a raycaster finds an actor among other things, and a renderer on WebGL is refused", async () => {
  const { hits, actor, refused } = await inPage(page, async ({ stage, refusal, CrowdObject, THREE }) => {
    const { scene, object, crowd, kind, add, shoot } = await stage();
    const [, actor] = crowd.spawn(kind, { positions: [0, 0, 0, -3, 0, 0] });
    object.position.set(3, 0, -1);
    add(new THREE.BoxGeometry(), new THREE.MeshBasicNodeMaterial(), 0.1, 1, -4);
    await shoot();
    const hits = new THREE.Raycaster(new THREE.Vector3(0, 1.2, 4), new THREE.Vector3(0, 0, -1)).intersectObject(scene);
    const refused = await refusal(() => CrowdObject.create(new THREE.WebGPURenderer({ forceWebGL: true })));
    return { hits: hits.map((hit) => [hit.actor, Math.round(hit.distance + 0.1)]), actor, refused };
  });
  assert.deepEqual(hits, [
    [actor, 5],
    [undefined, 8],
  ]);
  assert.match(refused, /needs all of WebGPU/);
});

test("it goes through compileAsync, and into a cube with mipmaps", async () => {
  const faces = await inPage(page, async ({ stage, THREE }) => {
    const { renderer, scene, camera, crowd, kind } = await stage();
    scene.add(new THREE.AmbientLight(0xffffff, 6));
    crowd.spawn(kind, { positions: [0, -1, -2] });
    await renderer.compileAsync(scene, camera);
    const cube = new THREE.CubeRenderTarget(64, { generateMipmaps: true, minFilter: THREE.LinearMipmapLinearFilter });
    new THREE.CubeCamera(0.1, 10, cube).update(renderer, scene);
    const read = (face) => renderer.readRenderTargetPixelsAsync(cube, 0, 0, 64, 64, 0, face);
    const faces = await Promise.all([0, 1, 2, 3, 4, 5].map(read));
    return faces.map((bytes) => bytes.some((byte, at) => at % 4 < 3 && byte > 9));
  });
  assert.deepEqual(faces, [false, false, false, false, false, true]);
});

test("a fault is reported once and spoils no other frame, and lights that make no sense are left out", async () => {
  const { reported, lit } = await inPage(page, async ({ stage, THREE }) => {
    const [{ scene, object, crowd, kind, shoot }, reported] = [await stage(), []];
    const { SunLight } = await import("three/addons/lights/SunLight.js");
    SunLight.registerNode((await import("three/addons/lights/SunLightNode.js")).SunLightNode);
    const sun = new SunLight(0xffffff, 3);
    sun.position.set(0, 0, 1);
    scene.add(sun, new THREE.PointLight(0xffffff, -1e-6), new THREE.SpotLight(0xffffff, 1, 0, 0));
    crowd.spawn(kind, { positions: [0, 0, 0] });
    onerror = (message) => reported.push(message) > 0;
    const lit = [];
    for (const scale of [1, -1, -1, 1]) {
      object.scale.x = scale;
      lit.push(Math.max(...(await shoot())(64, 58)) > 60);
    }
    onerror = null;
    return { reported, lit };
  });
  assert.deepEqual(lit, [true, false, false, true]);
  assert.ok(reported.length === 1 && reported[0].includes("can't be mirrored"), `${reported}`);
});
