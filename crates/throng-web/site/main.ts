// Starts the page, and connects its controls.

import { loadModel, type Model } from "../dist/index.js";
import { download } from "../dist/modules.js";
import { people } from "../dist/people.js";
import { load, modelAmong, type Sources, tableAmong, takeDrops } from "./files.js";
import { steer } from "./gestures.js";
import { complain, page, say } from "./page.js";
import { actorsAt, Player } from "./player.js";
import { lackOfWebGpu, Screen } from "./screen.js";
import init, { Cast, Show, Tracks } from "./wasm/demo.js";

const MOST = actorsAt(Number(page.actors.max));
/** Lines of warnings, and names of clips. */
const LISTED = 6;

let builtIn: Promise<Model[]> | undefined;
/** The visitor's own model, if it is the one that is shown. */
let own: [Model, Sources] | undefined;
let busy = new AbortController();

async function castOf(model: Model | undefined): Promise<Cast> {
  const models = model ? [model] : await (builtIn ??= Promise.all(people.map((url) => loadModel(url))));
  const cast = new Cast();
  for (const { name, bytes } of models) {
    cast.add(name, bytes, !model);
    await new Promise((next) => setTimeout(next));
  }
  return cast;
}

/** Work that ends in a new show, and gives lines to say. Later work takes its place, and after a fault the old show goes on. */
async function change(doing: string, work: (signal: AbortSignal) => Promise<string[]>): Promise<boolean> {
  busy.abort();
  const { signal } = (busy = new AbortController());
  say(doing);
  try {
    say(...(await work(signal)));
    return true;
  } catch (error) {
    if (!signal.aborted) complain(error);
    return signal.aborted;
  }
}

async function stage(player: Player, model: typeof own, signal: AbortSignal, tracks?: Tracks): Promise<void> {
  const cast = await castOf(model?.[0]);
  try {
    signal.throwIfAborted();
    player.start(tracks ? Show.replay(player.screen.device, cast, tracks) : Show.plaza(player.screen.device, cast));
    own = model;
  } finally {
    cast.free();
  }
}

async function showModel(player: Player, model: [Model, Sources], signal: AbortSignal): Promise<string[]> {
  await stage(player, model, signal);
  const [{ name, clips, warnings }] = model;
  const more = clips.length > LISTED ? `, and ${clips.length - LISTED} more` : "";
  return [
    clips.length > 0 ? `${name}, with the clips ${clips.slice(0, LISTED).join(", ")}${more}` : name,
    ...warnings.slice(0, LISTED),
  ];
}

function open(player: Player, files: File[]): void {
  if (files.length === 0) return;
  void change(
    `Reading ${files
      .map(({ name }) => name)
      .slice(0, LISTED)
      .join(", ")}…`,
    async (signal) => {
      const table = tableAmong(files);
      if (!table) return showModel(player, await modelAmong(files, own?.[1], signal), signal);
      const tracks = new Tracks(table.name, new Uint8Array(await table.arrayBuffer()));
      try {
        await stage(player, own, signal, tracks);
        return [`Replaying ${table.name}`, ...tracks.warnings().slice(0, LISTED)];
      } finally {
        tracks.free();
      }
    },
  );
}

const showPeople = (player: Player, ...lines: string[]): Promise<boolean> =>
  change("Fetching the people…", (signal) => stage(player, undefined, signal).then(() => lines));

function connect(player: Player): void {
  page.actors.oninput = () => {
    player.isChosen = true;
    player.want(actorsAt(page.actors.valueAsNumber));
  };
  page.time.oninput = () => player.seek(page.time.valueAsNumber / 1000);
  page.modes.onchange = page.colourings.onchange = () => player.restyle();
  page.pause.onclick = () => player.pause();
  page.reset.onclick = () => void showPeople(player);
  page.open.onclick = () => page.files.click();
  page.files.onchange = () => {
    open(player, [...(page.files.files ?? [])]);
    page.files.value = "";
  };
  takeDrops(page.drop, (files) => open(player, files));
  steer(page.stage, { turn: (...move) => player.show?.turn(...move), home: () => player.show?.home() });
  addEventListener("keydown", ({ key, target }) => {
    if (key === " " && [page.stage, document.body].includes(target as HTMLElement)) player.pause();
  });
}

async function start(): Promise<void> {
  const lack = lackOfWebGpu();
  if (lack) return say(lack);
  say("Starting…");
  await init({ module_or_path: download(new URL("./wasm/demo_bg.wasm", import.meta.url)) });
  const player = new Player(await Screen.open(page.stage));
  connect(player);
  player.pause(matchMedia("(prefers-reduced-motion: reduce)").matches);

  const link = new URLSearchParams(location.search);
  const [asked, model] = [link.get("actors"), link.get("model")];
  const actors = /^\d+$/.test(asked ?? "") ? Number(asked) : 0;
  player.isChosen = actors >= 1 && actors <= MOST;
  player.want(player.isChosen ? actors : player.screen.gpu.adapterInfo.isFallbackAdapter ? 300 : 4000);
  const notes =
    asked !== null && !player.isChosen
      ? [`The link's number of actors must be from 1 to ${MOST}, so it is left out.`]
      : [];
  if (model) {
    let fault: unknown;
    const fetched = await change(`Fetching ${model}…`, async (signal) => {
      const sources = { model, clips: [] };
      const shown = load(sources, signal).then((loaded) => showModel(player, [loaded, sources], signal));
      shown.catch((error: unknown) => (fault = error));
      return [...notes, ...(await shown)];
    });
    if (fetched) return;
    notes.push((fault as Error).message);
  }
  await showPeople(player, ...notes);
}

start().catch(complain);
