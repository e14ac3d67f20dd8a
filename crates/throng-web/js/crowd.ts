import { columns, numbers, oneOf, optional, point, text } from "./arguments.js";
import { adopt } from "./device.js";
import type { Model } from "./model.js";
import type { Actors, ClipEvent, Floor, Hit, Light, Numbers, Placements, Target, Triple, View } from "./types.js";
import * as wasm from "./wasm/crowd.js";

const DAYLIGHT: Light = {
  sun: [0.55, 0.7, 0.45],
  sunColour: [0.92, 0.82, 0.66],
  above: [0.33, 0.42, 0.58],
  below: [0.32, 0.34, 0.34],
};

/** Actors on one device. Changes take effect at the next update. A call that can't be done throws an `Error` that says why. */
export class Crowd {
  /** Called soon after an update in which subscribed actors passed events of their clips. */
  onEvents: ((events: ClipEvent[]) => void) | undefined;
  #module: wasm.Crowd | undefined;
  #device: GPUDevice;
  /** Each takes a readback, and says whether it is done with. */
  #readers: (() => boolean)[] = [];
  #warning: string | undefined;

  private constructor(module: wasm.Crowd, device: GPUDevice) {
    [this.#module, this.#device] = [module, device];
  }

  /** WebGPU's default limits are enough. Larger buffers allow more actors. */
  static async create(device: GPUDevice): Promise<Crowd> {
    return new Crowd(new wasm.Crowd(await adopt(device)), device);
  }

  get #crowd(): wasm.Crowd {
    if (!this.#module) throw new Error("the crowd has been disposed of");
    return this.#module;
  }

  get device(): GPUDevice {
    return this.#device;
  }

  /** How many actors there are. */
  get size(): number {
    return this.#crowd.size();
  }

  /** Its actors run a graph: the text of a graph file, or else one that is made from the clips' names. */
  addKind(model: Model, options: { graph?: string } = {}): number {
    if (!(model?.bytes instanceof Uint8Array))
      throw new TypeError("a kind needs a model\n  Give what `await loadModel(...)` gave.");
    return this.#crowd.addKind(
      text(model.name),
      model.bytes,
      options.graph === undefined ? undefined : text(options.graph),
    );
  }

  /** With all its actors. */
  removeKind(kind: number): void {
    this.#crowd.removeKind(kind);
  }

  /** One actor for each position. Each starts elsewhere in its clip. */
  spawn(kind: number, placements: Placements & { positions: ArrayLike<number> }): Float64Array {
    return this.#crowd.spawn(kind, Math.ceil(numbers(placements.positions).length / 3), columns(placements));
  }

  despawn(actors: Actors): void {
    this.#crowd.despawn(numbers(actors));
  }

  /** What is left out stays as it is. A walker is put there, and walks on. */
  place(actors: Actors, placements: Placements): void {
    this.#crowd.place(numbers(actors), columns(placements));
  }

  /** Sets a parameter of their graphs, such as `speed`. */
  set(actors: Actors, parameter: string, values: Numbers | boolean): void {
    if (typeof values === "boolean") this.#crowd.setBool(numbers(actors), text(parameter), values);
    else this.#crowd.setFloat(numbers(actors), text(parameter), numbers(values));
  }

  trigger(actors: Actors, trigger: string): void {
    this.#crowd.trigger(numbers(actors), text(trigger));
  }

  /** Fades to a state of their graphs, or with none, to the first. */
  enter(actors: Actors, state?: string, { fade = 0.2 }: { fade?: number } = {}): void {
    this.#crowd.enter(numbers(actors), state === undefined ? undefined : text(state), fade);
  }

  /** Plays a clip in the place of their graphs, until `enter`. It loops, unless it is to hold its last pose. */
  play(
    actors: Actors,
    clip: string,
    { fade = 0.2, rate = 1, hold = false }: { fade?: number; rate?: number; hold?: boolean } = {},
  ): void {
    this.#crowd.play(numbers(actors), text(clip), fade, rate, hold);
  }

  /** How far through its clip each is, from 0 to 1. */
  setPhase(actors: Actors, phases: Numbers): void {
    this.#crowd.setPhase(numbers(actors), numbers(phases));
  }

  /** Multiplies their colours by three numbers from 0 to 1. */
  setTint(actors: Actors, colours: ArrayLike<number> | null): void {
    this.#crowd.setTint(numbers(actors), optional(colours));
  }

  /** Gives all that couldn't be skin one of 48 other hues and shades. Any whole number names one. */
  setDye(actors: Actors, dyes: Numbers | null): void {
    this.#crowd.setDye(numbers(actors), optional(dyes));
  }

  setVisible(actors: Actors, visible: boolean): void {
    this.#crowd.setVisible(numbers(actors), visible);
  }

  /** Has their events go to `onEvents`. */
  subscribe(actors: Actors, subscribed = true): void {
    this.#crowd.subscribe(numbers(actors), subscribed);
  }

  /** The default is `high`, whose outlines are within about a pixel. With `off`, everybody has the full mesh in every frame. */
  setLod(lod: "off" | "low" | "medium" | "high"): void {
    this.#crowd.setLod(text(lod));
  }

  setProcessor(processor: "gpu" | "cpu"): void {
    this.#crowd.poseOnCpu(oneOf(processor, ["gpu", "cpu"]) === "cpu");
  }

  /** In metres. It forgets any goals. */
  setFloor(floor: Floor): void {
    const { triangles, ...plan } = { triangles: undefined, ...floor };
    this.#crowd.setFloor(plan, optional(triangles));
  }

  /** A disc on the floor. */
  addGoal(centre: Triple, radius = 1): number {
    return this.#crowd.addGoal(point(centre), radius);
  }

  /** Has them find their way to goals in turn, around walls and each other. With none they stop. An actor keeps its first speed. */
  walk(
    actors: Actors,
    goals: number | readonly number[],
    { repeat = false, speeds = 1.34 }: { repeat?: boolean; speeds?: Numbers } = {},
  ): void {
    this.#crowd.walk(numbers(actors), numbers(goals), repeat, numbers(speeds));
  }

  /** The nearest actor along a ray, in its pose of the last update. */
  pick(origin: Triple, direction: Triple): Hit | null {
    return this.#crowd.pick(point(origin), point(direction)) as Hit | null;
  }

  actorsInBox(min: Triple, max: Triple): Float64Array {
    return this.#crowd.actorsInBox(point(min), point(max));
  }

  /** Three numbers for each. Those of walkers are a few frames old. */
  positions(actors: Actors): Float64Array {
    return this.#crowd.positions(numbers(actors));
  }

  /** A matrix of 16 numbers for each, column by column, from a joint's space to the crowd's. The CPU works it out, for the last update. */
  joints(actors: Actors, joint: string): Float64Array {
    return this.#crowd.joints(numbers(actors), text(joint));
  }

  /** The same from the GPU, for the next update. */
  readJoints(actors: Actors, joint: string): Promise<Float64Array> {
    return new Promise((resolve, reject) => {
      const reading = this.#crowd.readJoints(numbers(actors), text(joint));
      this.#readers.push(() => {
        try {
          const matrices = reading.take();
          if (!matrices) return false;
          resolve(matrices);
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
        }
        reading.free();
        return true;
      });
    });
  }

  /** Culls and poses for up to 8 views, or with none, poses everybody. Like each draw, it submits its own work. */
  update(seconds: number, views: readonly View[] = []): void {
    const warning = this.#crowd.update(seconds, views);
    if (warning && !this.#warning) console.warn(`throng: ${warning}`);
    this.#warning = warning;
    const events = this.onEvents ? (this.#crowd.events() as ClipEvent[]) : [];
    // The crowd must not change between an update and its draws.
    if (events.length > 0) queueMicrotask(() => this.onEvents?.(events));
    this.#readers.splice(0).forEach(poll);
  }

  /** Draws a view of the last update, and counts the draw calls. */
  draw(view: number, target: Target, light: Light = DAYLIGHT): number {
    return this.#crowd.draw(view, target, light);
  }

  /** The same for a shadow map. */
  drawDepth(view: number, target: Omit<Target, "colour">): number {
    return this.#crowd.drawDepth(view, target);
  }

  /** An equirectangular picture, whose top is +Y and whose middle is −Z. */
  setEnvironment(panorama: GPUTexture): void {
    this.#crowd.setEnvironment(panorama);
  }

  /** After a lost device. Handles stay good, and actors go on where they were. Set any environment again. */
  async moveTo(device: GPUDevice): Promise<void> {
    const adopted = await adopt(device);
    this.#crowd.moveTo(adopted);
    this.#device = device;
  }

  dispose(): void {
    this.#module?.free();
    this.#module = undefined;
    this.#readers.splice(0).forEach(poll);
  }
}

function poll(reader: () => boolean): void {
  if (!reader()) setTimeout(() => poll(reader), 4);
}
