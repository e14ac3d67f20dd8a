// What the tests use inside a page.

import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import * as THREE from "three/webgpu";

import { Crowd, loadModel } from "/home/dist/index.js";
import { people } from "/home/dist/people.js";
import { CrowdObject } from "/home/dist/three/index.js";

export { Crowd, CrowdObject, GLTFLoader, loadModel, people, THREE };

export const SIDE = 128;
export const person = await loadModel(people[0]);
export const newDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();
const device = await newDevice();

export async function newCrowd(model = person, options = {}) {
  const crowd = await Crowd.create(device);
  return { crowd, kind: crowd.addKind(model, options) };
}

/** Updates it in steps, and waits for each. */
export async function run(crowd, from, to, step = 0.1) {
  for (let seconds = from; seconds <= to + 1e-6; seconds += step) {
    crowd.update(seconds);
    await crowd.device.queue.onSubmittedWorkDone();
    await new Promise((next) => setTimeout(next));
  }
}

export async function refusal(work) {
  try {
    await work();
  } catch (error) {
    return error instanceof Error ? error.message : "no Error";
  }
  return "no refusal";
}

/** A scene with a crowd, seen from 4 m along +Z at a height of 1 m, with 1 m as 32 pixels. */
export async function stage(options = {}) {
  const renderer = new THREE.WebGPURenderer({ device, ...options });
  renderer.setSize(SIDE, SIDE);
  renderer.shadowMap.enabled = true;
  const camera = new THREE.PerspectiveCamera(2 * Math.atan(0.5) * THREE.MathUtils.RAD2DEG, 1, 0.1, 100);
  camera.position.set(0, 1, 4);
  const object = await CrowdObject.create(renderer);
  object.clock = () => 0;
  const scene = new THREE.Scene().add(object);
  scene.background = new THREE.Color(0);
  const add = (geometry, material, ...position) => {
    const mesh = Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true });
    mesh.position.set(...position);
    scene.add(mesh);
    return mesh;
  };
  /** Gives the red, green and blue at a pixel, and keeps `all` of them. */
  const shoot = async (render = () => renderer.render(scene, camera)) => {
    // three.js draws a shadow map once in each of the browser's frames.
    for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
    render();
    const context = new OffscreenCanvas(SIDE, SIDE).getContext("2d");
    context.drawImage(renderer.domElement, 0, 0);
    const { data } = context.getImageData(0, 0, SIDE, SIDE);
    const all = Array.from({ length: SIDE * SIDE }, (_, at) => [...data.subarray(4 * at, 4 * at + 3)]);
    return Object.assign((x, y) => all[y * SIDE + x], { all });
  };
  return { renderer, camera, scene, object, crowd: object.crowd, kind: object.crowd.addKind(person), add, shoot };
}

/** A matte grey ball of 0.8 m radius, as a model of ours and as three.js has it. */
export async function ball() {
  const { GLTFExporter } = await import("three/addons/exporters/GLTFExporter.js");
  const mesh = new THREE.Mesh(
    new THREE.SphereGeometry(0.8, 48, 24),
    new THREE.MeshStandardMaterial({ color: 0xaaaaaa }),
  );
  const model = await loadModel(await new GLTFExporter().parseAsync(mesh, { binary: true }));
  mesh.material = new THREE.MeshLambertNodeMaterial({ color: 0xaaaaaa });
  return { model, mesh: Object.assign(mesh, { castShadow: true, receiveShadow: true }) };
}
