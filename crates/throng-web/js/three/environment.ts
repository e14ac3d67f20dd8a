// A scene's environment may be a cube, a panorama or a prefiltered atlas. three.js draws any of them as the panorama that a crowd takes.

import { cos, float, pmremTexture, sin, uv, vec3 } from "three/tsl";
import * as THREE from "three/webgpu";

import type { Crowd } from "../crowd.js";
import type { Light } from "../types.js";
import { textureOf } from "./backend.js";

export class Environment {
  /** The texture that the crowd has, and its versions. */
  #given: string | undefined;

  forget(): void {
    this.#given = undefined;
  }

  follow(
    renderer: THREE.WebGPURenderer,
    scene: THREE.Scene,
    object: THREE.Object3D & { crowd: Crowd },
  ): Light["environment"] {
    const { environment } = scene;
    if (!environment?.image) return undefined;
    const version = `${environment.uuid} ${environment.version} ${environment.pmremVersion}`;
    if (this.#given !== version) {
      this.#given = version;
      give(renderer, environment, object.crowd);
    }
    const turn = new THREE.Quaternion().setFromEuler(scene.environmentRotation);
    const rotation = object.getWorldQuaternion(new THREE.Quaternion()).invert().multiply(turn).toArray();
    return { intensity: scene.environmentIntensity, rotation };
  }
}

function give(renderer: THREE.WebGPURenderer, environment: THREE.Texture, crowd: Crowd): void {
  const [around, down] = [
    uv()
      .x.sub(0.5)
      .mul(2 * Math.PI),
    uv().y.mul(Math.PI),
  ];
  const material = new THREE.NodeMaterial();
  material.fragmentNode = pmremTexture(
    environment,
    vec3(sin(around).mul(sin(down)), cos(down), cos(around).mul(sin(down)).negate()),
    float(0),
  );
  const panorama = new THREE.RenderTarget(512, 256, { type: THREE.HalfFloatType, depthBuffer: false });
  const [target, face, level] = [
    renderer.getRenderTarget(),
    renderer.getActiveCubeFace(),
    renderer.getActiveMipmapLevel(),
  ];
  renderer.setRenderTarget(panorama);
  new THREE.QuadMesh(material).render(renderer);
  renderer.setRenderTarget(target, face, level);
  crowd.setEnvironment(textureOf(renderer, panorama.texture)!);
  panorama.dispose();
  material.dispose();
}
