// The module would take whatever it is given for numbers or for text, so a caller's slips are caught here.

import type { Numbers, Placements, Triple } from "./types.js";
import * as wasm from "./wasm/crowd.js";

/** The module copies whatever is like an array. */
export function numbers(given: Numbers): Float64Array {
  const all = typeof given === "number" ? [given] : given;
  const isFlat = ArrayBuffer.isView(all) || (Array.isArray(all) && all.every((it) => typeof it === "number"));
  if (!isFlat) throw new TypeError("give a number, a typed array, or a flat array of numbers");
  return all as Float64Array;
}

export const optional = (given: Numbers | null | undefined): Float64Array | undefined =>
  given == null ? undefined : numbers(given);

export function point(given: Triple): Triple {
  if (numbers(given).length !== 3) throw new TypeError("give a point or a direction as [x, y, z]");
  return [...given];
}

export function text(name: string): string {
  if (typeof name !== "string") throw new TypeError("a name must be a string");
  return name;
}

export function oneOf(word: string, words: readonly string[]): string {
  if (!words.includes(word)) throw new TypeError(`${JSON.stringify(word)} is none of ${words.join(", ")}`);
  return word;
}

export function columns(placements: Placements): wasm.Placements {
  Object.keys(placements).forEach((key) => oneOf(key, ["positions", "yaws", "scales", "velocities"]));
  const { positions, yaws, scales, velocities } = placements;
  return new wasm.Placements(optional(positions), optional(yaws), optional(scales), optional(velocities));
}
