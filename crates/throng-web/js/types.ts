/** An x, a y and a z, or a linear red, green and blue. */
export type Triple = readonly [number, number, number];

/** One handle, or many. They need a `Float64Array` or a plain array. */
export type Actors = number | Float64Array | readonly number[];

/** Numbers for each actor in turn, or for all alike. */
export type Numbers = number | ArrayLike<number>;

export interface Placements {
  /** Three numbers for each. */
  positions?: Numbers;
  /** In radians, from +Z towards +X. */
  yaws?: Numbers;
  scales?: Numbers;
  /** Three numbers for each. The GPU carries them on, so an actor that walks straight needs no further call. */
  velocities?: Numbers;
}

/** Where actors may walk. An outline's corners are each an x and a z. In well-known text, y is the world's −z. */
export type Floor =
  | { outline: readonly (readonly [number, number])[]; height?: number }
  | { wkt: string; height?: number }
  | { triangles: ArrayLike<number> };

export interface Hit {
  actor: number;
  joint: string;
  distance: number;
}

export interface ClipEvent {
  actor: number;
  name: string;
  clip: string;
  /** Exactly when, on the clock of the updates. */
  seconds: number;
  /** The clip's share of the pose. */
  weight: number;
}

export interface View {
  eye: Triple;
  /** Column by column: a projection with depths from 0 to 1, times the view's rotation, without its translation. */
  toClip: readonly number[];
  /** Of its target, in pixels. */
  height: number;
  /** Of its target. The default of 4 suits any. */
  samples?: number;
  /** Whether nearer is greater. */
  reversedDepth?: boolean;
  /** Whether it is a light's. */
  forShadows?: boolean;
  /** For one view: leaves out the actors that are hidden. Its depth needs `TEXTURE_BINDING`, and no viewport. */
  occlusion?: boolean;
}

/** What they hold is kept, so clear them first. Resolving several samples is left to you. */
export interface Target {
  /** A float format gets linear light, and any other sRGB values. */
  colour: GPUTexture;
  depth: GPUTexture;
  /** For a texture that has several layers or mipmaps. */
  layer?: number;
  level?: number;
  reversedDepth?: boolean;
  /** An x, a y, a width and a height. */
  viewport?: readonly number[];
  scissor?: readonly number[];
}

/** A point light, or with a direction and a cone, a spot. */
export interface Lamp {
  position: Triple;
  colour: Triple;
  candela: number;
  range?: number;
  direction?: Triple;
  /** The angles at which it starts to fade, and ends. */
  cone?: readonly [number, number];
}

/** Each colour of the sun and the sky is what a matte white surface shows of it. */
export interface Light {
  /** Towards it. */
  sun: Triple;
  sunColour: Triple;
  above: Triple;
  below: Triple;
  /** The sun's depth texture, and its view's index in the update. */
  shadow?: { depth: GPUTexture; view: number };
  /** By the depth along `ahead`: a smooth step over a range, or 1 − exp(−(density × depth)²). */
  fog?: { colour: Triple; ahead: Triple; range?: readonly [number, number]; density?: number };
  /** Up to 64. */
  lamps?: readonly Lamp[];
  /** Has that of `setEnvironment` take the place of `above` and `below`. The rotation is a quaternion. */
  environment?: { intensity: number; rotation: readonly number[] };
}
