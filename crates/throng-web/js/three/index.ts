import * as THREE from "three/webgpu";

import { Crowd } from "../crowd.js";
import type { View } from "../types.js";
import { deviceOf, interrupt, isCompiling, targetOf, textureOf } from "./backend.js";
import { Environment } from "./environment.js";
import { castsShadows, lightOf, sunOf } from "./light.js";

/** Up to this many actors cost less than finding the hidden ones does. */
const FEW = 64;
/** Among the usages of a texture. */
const TEXTURE_BINDING = 0x04;

type Turn = (renderer: THREE.WebGPURenderer, scene: THREE.Scene, camera: THREE.Camera) => void;

export interface CrowdIntersection extends THREE.Intersection {
  actor: number;
  joint: string;
}

/** A crowd in a scene of three.js. It follows that scene's camera, depth, lights, fog and shadows. */
export class CrowdObject extends THREE.Object3D {
  readonly crowd: Crowd;
  /** Gives the time in seconds. Replace it to pause, to slow down, or to render a film. */
  clock: () => number = () => performance.now() / 1000;
  /** Of its last picture, without the shadow's. */
  drawCalls = 0;
  /** The messages of those that have been reported. */
  readonly #faults = new Set<string>();
  readonly #environment = new Environment();
  /** What the last update was for. */
  #updated: { camera: THREE.Camera; seconds: number; shadow: THREE.LightShadow | undefined } | undefined;

  constructor(crowd: Crowd) {
    super();
    if (!(crowd instanceof Crowd))
      throw new TypeError("a CrowdObject needs a crowd, and can't be cloned\n  Call `CrowdObject.create(renderer)`.");
    this.crowd = crowd;
    this.castShadow = this.receiveShadow = true;
    // Two meshes with no area are first and last among the opaque things, and the crowd does its work in their turns.
    const geometry = new THREE.BufferGeometry();
    for (const name of ["position", "normal"]) geometry.setAttribute(name, new THREE.Float32BufferAttribute(9, 3));
    const first = new THREE.Mesh(geometry, new THREE.MeshBasicNodeMaterial());
    // It is lit, so that the sun's shadow map is drawn even if nothing else takes it.
    const last = new THREE.Mesh(geometry, new THREE.MeshLambertNodeMaterial());
    last.receiveShadow = true;
    for (const [mesh, renderOrder] of [
      [first, -Number.MAX_VALUE],
      [last, Number.MAX_VALUE],
    ] as const) {
      const { layers } = this;
      Object.assign(mesh, { renderOrder, layers, frustumCulled: false, raycast: () => undefined });
      this.add(Object.assign(new THREE.Group(), { renderOrder, layers }).add(mesh));
    }
    const open = this.#guarded((renderer, scene, camera) => {
      last.castShadow = this.castShadow;
      if (!scene.overrideMaterial) this.#update(renderer, scene, camera, this.clock());
    });
    const close = this.#guarded((renderer, scene, camera) => {
      if (!scene.overrideMaterial) this.#draw(renderer, scene, camera);
      else if (camera === this.#updated?.shadow?.camera)
        interrupt(renderer, () => crowd.drawDepth(1, targetOf(renderer)));
    });
    Object.assign(first, { onBeforeRender: open });
    Object.assign(last, { onAfterRender: close });
  }

  /** With a new crowd on that renderer's device. */
  static async create(renderer: THREE.WebGPURenderer): Promise<CrowdObject> {
    return new CrowdObject(await Crowd.create(await deviceOf(renderer)));
  }

  /** For a new renderer, after a lost device. */
  async moveTo(renderer: THREE.WebGPURenderer): Promise<void> {
    await this.crowd.moveTo(await deviceOf(renderer));
    this.#environment.forget();
  }

  /** An error that passed through a renderer would leave it drawing off the screen for good, so each is reported, once. */
  #guarded(turn: Turn): Turn {
    return (renderer, scene, camera) => {
      try {
        if (!isCompiling(renderer)) turn(renderer, scene, camera);
      } catch (error) {
        this.#updated = undefined;
        if (!this.#faults.has(String(error))) reportError(error);
        this.#faults.add(String(error));
      }
    };
  }

  #update(renderer: THREE.WebGPURenderer, scene: THREE.Scene, camera: THREE.Camera, seconds: number): void {
    if (this.matrixWorld.determinant() < 0)
      throw new Error("a crowd's object can't be mirrored\n  Give it a scale above 0.");
    const { depth, viewport } = targetOf(renderer, this.crowd.device);
    const isPlain = !viewport && depth.depthOrArrayLayers === 1 && depth.mipLevelCount === 1;
    const occlusion = this.crowd.size > FEW && isPlain && (depth.usage & TEXTURE_BINDING) !== 0;
    const views = [
      { ...this.#view(camera, viewport?.[3] ?? depth.height), samples: depth.sampleCount, occlusion } as View,
    ];
    const sun = sunOf(renderer, scene);
    const shadow = sun && castsShadows(renderer, sun) ? sun.shadow : undefined;
    if (sun && shadow) {
      // Until the map is first drawn, its camera has WebGL's range of depths.
      Object.assign(shadow.camera, { coordinateSystem: camera.coordinateSystem, _reversedDepth: camera.reversedDepth });
      shadow.camera.updateProjectionMatrix();
      if (shadow.autoUpdate || shadow.needsUpdate) shadow.updateMatrices(sun);
      views.push({ ...this.#view(shadow.camera, shadow.mapSize.height), forShadows: true });
    }
    this.crowd.update(seconds, views);
    this.#updated = { camera, seconds, shadow };
  }

  #draw(renderer: THREE.WebGPURenderer, scene: THREE.Scene, camera: THREE.Camera): void {
    // A mirror may have drawn the scene through its own camera meanwhile.
    if (this.#updated?.camera !== camera) this.#update(renderer, scene, camera, this.#updated?.seconds ?? this.clock());
    const light = lightOf(renderer, scene, camera, this.matrixWorld);
    const map = this.receiveShadow ? textureOf(renderer, this.#updated?.shadow?.map?.depthTexture) : undefined;
    if (map) light.shadow = { depth: map, view: 1 };
    light.environment = this.#environment.follow(renderer, scene, this);
    this.drawCalls = interrupt(renderer, () => this.crowd.draw(0, targetOf(renderer), light));
  }

  /** In this object's own space, which is the crowd's. */
  #view(camera: THREE.Camera, height: number): View {
    const toCamera = new THREE.Matrix4().multiplyMatrices(camera.matrixWorldInverse, this.matrixWorld);
    const eye = new THREE.Vector3().setFromMatrixPosition(toCamera.clone().invert()).toArray();
    const toClip = toCamera.setPosition(0, 0, 0).premultiply(camera.projectionMatrix).elements;
    return { eye, toClip, height, reversedDepth: camera.reversedDepth };
  }

  /** Gives the nearest actor, as a `CrowdIntersection`. */
  override raycast(raycaster: THREE.Raycaster, intersects: THREE.Intersection[]): void {
    const ray = raycaster.ray.clone().applyMatrix4(this.matrixWorld.clone().invert());
    const hit = this.crowd.pick(ray.origin.toArray(), ray.direction.toArray());
    if (!hit) return;
    const point = ray.at(hit.distance, new THREE.Vector3()).applyMatrix4(this.matrixWorld);
    const found: CrowdIntersection = { ...hit, distance: point.distanceTo(raycaster.ray.origin), point, object: this };
    if (found.distance >= raycaster.near && found.distance <= raycaster.far) intersects.push(found);
  }

  /** With its crowd. */
  override dispose(): void {
    this.removeFromParent();
    this.#environment.forget();
    this.crowd.dispose();
    super.dispose();
  }
}
