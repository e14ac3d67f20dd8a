// What the page and a worker say to each other. src/bake.rs has the same.

import type { Model } from "./model.js";

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

export interface Job {
  model: NamedBytes;
  clips: NamedBytes[];
  retarget: boolean;
  boneMap: string | undefined;
}

export interface Order {
  job: Job;
  module: WebAssembly.Module;
  isGltf: boolean;
}

export type Outcome = { model: Model } | { error: string };
