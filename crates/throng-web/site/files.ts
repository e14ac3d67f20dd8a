// What a visitor's files are: a table, or a model among files of clips.

import { loadModel, type Model, type ModelOptions, type Source } from "../dist/index.js";
import { people } from "../dist/people.js";
import { Tracks } from "./wasm/demo.js";

const MODEL = /\.(glb|gltf|vrm|fbx|dae)$/i;
const CLIPS = /\.(bvh|vrma)$/i;
const TABLE = /\.(csv|tsv|txt|dat|traj|xml|pp|sqlite|db|h5|hdf5)$/i;
/** A table is read between two frames. */
const LARGEST_TABLE = 32e6;

/** A model and its clips, as they were given. */
export interface Sources {
  model: Source;
  clips: Source[];
}

export const isTable = ({ name }: File): boolean => TABLE.test(name);

export async function readTable(table: File): Promise<Tracks> {
  if (table.size > LARGEST_TABLE) {
    const fault = `${JSON.stringify(table.name)} is over ${LARGEST_TABLE / 1e6} MB, this page's limit for a table`;
    throw new Error(`${fault}\nThe program, \`throng replay\`, takes larger ones.`);
  }
  return new Tracks(table.name, new Uint8Array(await table.arrayBuffer()));
}

/** The model is the largest that has a mesh. If none has, they are all clips for the one that is shown. */
export async function modelAmong(
  files: File[],
  shown: Sources | undefined,
  signal: AbortSignal,
): Promise<[Model, Sources]> {
  const known = files.filter(({ name }) => MODEL.test(name) || CLIPS.test(name));
  const all = (known.length > 0 ? known : files).toSorted((a, b) => b.size - a.size);
  for (const model of all.filter(({ name }) => !CLIPS.test(name))) {
    const sources = { model, clips: all.filter((file) => file !== model) };
    try {
      return [await load(sources, signal), sources];
    } catch (error) {
      if (/ has no mesh\n/.test(String(error))) continue;
      if (sources.clips.length === 0 || signal.aborted) throw error;
      const alone = await load({ model, clips: [] }, signal);
      const note = `The other files were taken as its clips, and are left out: ${(error as Error).message}`;
      return [
        { ...alone, warnings: [note, ...alone.warnings] },
        { model, clips: [] },
      ];
    }
  }
  const sources = { model: shown?.model ?? people[0]!, clips: [...(shown?.clips ?? []), ...all] };
  return [await load(sources, signal), sources];
}

/** Clips of another skeleton are retargeted, and a humanoid that has none borrows ours. */
export async function load({ model, clips }: Sources, signal: AbortSignal): Promise<Model> {
  const attempt = (options: ModelOptions): Promise<Model> => loadModel(model, { ...options, signal });
  const own = await attempt({ clips }).catch((error: unknown) => {
    if (!/bones are not in|but other axes/.test(String(error))) throw error;
    return attempt({ clips, retarget: true });
  });
  if (own.clips.length > 0) return own;
  const noted = (loaded: Model, note: string): Model => ({ ...loaded, warnings: [note, ...own.warnings] });
  return attempt({ clips: people.slice(0, 1), retarget: true }).then(
    (lent) => noted(lent, "It has no clips, so it borrows ours."),
    () => noted(own, "It has no clips, and is no humanoid that could borrow ours."),
  );
}

/** For the whole window. */
export function takeDrops(hint: HTMLElement, take: (files: File[]) => void): void {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    hint.hidden = !event.dataTransfer?.types.includes("Files");
  });
  addEventListener("dragleave", () => (hint.hidden = true));
  addEventListener("drop", (event) => {
    event.preventDefault();
    hint.hidden = true;
    take([...(event.dataTransfer?.files ?? [])]);
  });
}
