import type { Job, NamedBytes, Order, Outcome } from "./job.js";
import { crowdModule, download, importersModule } from "./modules.js";

/** A URL, a file, or a file's bytes. */
export type Source = string | URL | Blob | ArrayBuffer | ArrayBufferView;

export interface ModelOptions {
  /** More files, whose clips are added. */
  clips?: readonly Source[];
  /** Whether those are for another humanoid skeleton. */
  retarget?: boolean;
  /** The text of a bone map, for bones that aren't matched by their names. */
  boneMap?: string;
  /** Stops the work, and has the promise reject. */
  signal?: AbortSignal;
}

/** A character that is ready for any crowd. It is plain data. */
export interface Model {
  readonly name: string;
  /** A baked GLB. Keep it, and it loads with no baking. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly clips: readonly string[];
  readonly joints: readonly string[];
  /** At rest, in its own units. */
  readonly height: number;
  /** What had to be repaired or left out. */
  readonly warnings: readonly string[];
}

/** A page has 4 GB for a module, and an importer needs several times a file's size. */
const LARGEST = 512 * 2 ** 20;

/** Reads a self-contained glTF, VRM, FBX or Collada file, turns it to face +Z, and bakes it, all in a worker. */
export async function loadModel(source: Source, options: ModelOptions = {}): Promise<Model> {
  const { retarget = false, boneMap, signal } = options;
  const [model, ...clips] = await Promise.all([
    read(source, "model", signal),
    ...(options.clips ?? []).map((clip, index) => read(clip, `clip ${index + 1}`, signal)),
  ]);
  const job: Job = { model, clips, retarget, boneMap };
  const isGltf = [model, ...clips].every(isPlainGltf);
  const module = await (isGltf ? crowdModule() : importersModule());
  return inTurn(() => bake({ job, module, isGltf }, signal));
}

/** Whether the package's own module can read it. A GLB's JSON comes first. */
function isPlainGltf({ bytes }: NamedBytes): boolean {
  const head = new TextDecoder().decode(bytes.subarray(0, 2 ** 22));
  return /^(glTF|\s*\{)/.test(head) && !/KHR_texture_basisu|KHR_draco_mesh_compression/.test(head);
}

async function read(source: Source, name: string, signal?: AbortSignal): Promise<NamedBytes> {
  if (typeof source === "string" || source instanceof URL) {
    const url = new URL(source, location.href);
    const last = url.protocol.startsWith("http") ? url.pathname.split("/").pop() : undefined;
    // Unlike decodeURIComponent, this takes a lone % as it is.
    const decoded = new URLSearchParams(`name=${last?.replaceAll(/[+&]/g, encodeURIComponent) ?? ""}`).get("name");
    return read(await download(url, signal), decoded || name);
  }
  const isBytes = source instanceof ArrayBuffer || ArrayBuffer.isView(source);
  if (!isBytes && !(source instanceof Blob)) throw new TypeError(`the ${name} must be a URL, a file or bytes`);
  const blob = isBytes ? new Blob([source as BufferSource]) : source;
  const known = blob instanceof File ? blob.name : name;
  if (blob.size > LARGEST)
    throw new Error(`${JSON.stringify(known)} has ${blob.size} bytes, and a page's limit is ${LARGEST}`);
  return { name: known, bytes: new Uint8Array(await blob.arrayBuffer()) };
}

/** The last job of each worker that may run at once. */
const lanes: Promise<unknown>[] = [];

function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const before = lanes.length < Math.min(navigator.hardwareConcurrency, 4) ? undefined : lanes.shift();
  const done = Promise.resolve(before).then(job);
  lanes.push(
    done.then(
      () => undefined,
      () => undefined,
    ),
  );
  return done;
}

function bake(order: Order, signal: AbortSignal | undefined): Promise<Model> {
  signal?.throwIfAborted();
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const over = new AbortController();
  return new Promise<Model>((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(signal.reason as Error), { signal: over.signal });
    worker.onerror = () =>
      reject(new Error("throng's worker can't start\n  Its script must come from the page's own origin."));
    worker.onmessage = ({ data }: MessageEvent<Outcome>) =>
      "model" in data ? resolve(data.model) : reject(new Error(data.error));
    worker.postMessage(
      order,
      [order.job.model, ...order.job.clips].map(({ bytes }) => bytes.buffer),
    );
  }).finally(() => {
    worker.terminate();
    over.abort();
  });
}
