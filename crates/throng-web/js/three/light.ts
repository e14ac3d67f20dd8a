// A scene's lights and its fog, in a crowd's units and its space.

import * as THREE from "three/webgpu";

import type { Lamp, Light, Triple } from "../types.js";

const LAMPS = 64;

const lightsOf = (renderer: THREE.WebGPURenderer, scene: THREE.Scene): THREE.Light[] =>
  renderer.lighting.getNode(scene).getLights();
/** A tween may overshoot 0. */
const triple = ({ r, g, b }: THREE.Color, factor = 1): Triple => [
  Math.max(factor * r, 0),
  Math.max(factor * g, 0),
  Math.max(factor * b, 0),
];
const isDirectional = (light: THREE.Light): boolean => light instanceof THREE.DirectionalLight || "isSunLight" in light;
const placeOf = (object: THREE.Object3D): THREE.Vector3 =>
  new THREE.Vector3().setFromMatrixPosition(object.matrixWorld);

/** Into one plain map, as a crowd can share. */
export const castsShadows = (renderer: THREE.WebGPURenderer, light: THREE.Light): light is THREE.DirectionalLight =>
  light instanceof THREE.DirectionalLight && light.castShadow && renderer.shadowMap.enabled && !light.shadow.shadowNode;

/** The brightest directional light, and first of all among those that cast shadows. */
export function sunOf(renderer: THREE.WebGPURenderer, scene: THREE.Scene): THREE.Light | undefined {
  const casts = (light: THREE.Light): number => Number(castsShadows(renderer, light));
  return lightsOf(renderer, scene)
    .filter(isDirectional)
    .sort((a, b) => casts(b) - casts(a) || b.intensity - a.intensity)[0];
}

export function lightOf(
  renderer: THREE.WebGPURenderer,
  scene: THREE.Scene,
  camera: THREE.Camera,
  toWorld: THREE.Matrix4,
): Light {
  const [toCrowd, scale] = [toWorld.clone().invert(), toWorld.getMaxScaleOnAxis()];
  const towards = (light: THREE.Light & { target?: THREE.Object3D }): THREE.Vector3 =>
    placeOf(light)
      .sub(light.target ? placeOf(light.target) : new THREE.Vector3())
      .transformDirection(toCrowd);
  const [sun, above, below] = [sunOf(renderer, scene), new THREE.Color(0), new THREE.Color(0)];
  const lamps: Lamp[] = [];
  for (const light of lightsOf(renderer, scene)) {
    const shown = (colour: THREE.Color, share = 1): THREE.Color =>
      colour.clone().multiplyScalar((share * light.intensity) / Math.PI);
    if (light instanceof THREE.AmbientLight || light instanceof THREE.HemisphereLight) {
      above.add(shown(light.color));
      below.add(shown(light instanceof THREE.HemisphereLight ? light.groundColor : light.color));
    } else if (isDirectional(light) && light !== sun) {
      // A fill light gives as much in all as it would, and from the right height.
      above.add(shown(light.color, (1 + towards(light).y) / 4));
      below.add(shown(light.color, (1 - towards(light).y) / 4));
    } else if (light instanceof THREE.PointLight || light instanceof THREE.SpotLight) {
      const position = placeOf(light).applyMatrix4(toCrowd).toArray();
      const lamp: Lamp = {
        position,
        colour: triple(light.color),
        candela: light.intensity / scale ** 2,
        range: light.distance / scale || undefined,
      };
      if (!(lamp.candela > 0)) continue;
      if (light instanceof THREE.SpotLight) {
        const angle = Math.min(light.angle, Math.PI / 2);
        if (!(angle > 0 && towards(light).lengthSq() > 0)) continue;
        [lamp.direction, lamp.cone] = [
          towards(light).negate().toArray(),
          [angle * THREE.MathUtils.clamp(1 - light.penumbra, 0, 0.999), angle],
        ];
      }
      lamps.push(lamp);
    }
  }
  const eye = placeOf(camera).applyMatrix4(toCrowd);
  const away = ({ position }: Lamp): number => eye.distanceTo(new THREE.Vector3(...position));
  const way = sun && towards(sun);
  const { fog } = scene;
  const ahead = camera
    .getWorldDirection(new THREE.Vector3())
    .transformDirection(toCrowd)
    .multiplyScalar(scale)
    .toArray();
  return {
    sun: way?.lengthSq() ? way.toArray() : [0, 1, 0],
    sunColour: sun ? triple(sun.color, sun.intensity / Math.PI) : [0, 0, 0],
    above: triple(above),
    below: triple(below),
    lamps: lamps.sort((a, b) => away(a) - away(b)).slice(0, LAMPS),
    fog: fog
      ? {
          colour: triple(fog.color),
          ahead,
          ...("density" in fog ? { density: fog.density } : { range: [fog.near, fog.far] }),
        }
      : undefined,
  };
}
