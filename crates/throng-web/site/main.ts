// Starts the page, and connects its controls.

import { loadModel, type Model } from "../dist/index.js";
import { download } from "../dist/modules.js";
import { people } from "../dist/people.js";
import { isTable, load, modelAmong, readTable, type Sources, takeDrops } from "./files.js";
import { steer } from "./gestures.js";
import { complain, page, say } from "./page.js";
import { actorsAt, Player } from "./player.js";
import { lackOfWebGpu, Screen } from "./screen.js";
import init, { Cast, Show, type Tracks } from "./wasm/demo.js";

const MOST = actorsAt(Number(page.actors.max));
/** Lines of warnings, and names of clips. */
const LISTED = 6;

let builtIn: Promise<Model[]> | undefined;
/** The visitor's own model, if it is the one that is shown. */
let own: [Model, Sources] | undefined;
let busy = new AbortController();

async function castOf(model: Model | undefined): Promise<Cast> {
  if (!model) (builtIn ??= Promise.all(people.map((url) => loadModel(url)))).catch(() => (builtIn = undefined));
  const models = model ? [model] : await builtIn!;
  const cast = new Cast();
  for (const { name, bytes } of models) {
    cast.add(name, bytes, !model);
    await new Promise((next) => setTimeout(next));
  }
  return cast;
}

/** Work that ends in a new show, and gives lines to say. Later work takes its place, and after a fault the old show goes on. */
async function change(
  doing: string,
  work: (signal: AbortSignal) => Promise<string[]>,
  onFault: (error: Error) => unknown,
): Promise<void> {
  busy.abort();
  const { signal } = (busy = new AbortController());
  say(doing);
  try {
    say(...(await work(signal)));
  } catch (error) {
    if (!signal.aborted) onFault(error as Error);
  }
}

function showPeople(player: Player, ...lines: string[]): Promise<void> {
  return change(
    "Fetching the people…",
    (signal) => stage(player, undefined, signal).then(() => lines),
    (error) => {
      // It has the button to try again.
      page.panel.hidden = false;
      complain(error);
    },
  );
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

function describe({ name, clips, warnings }: Model): string[] {
  const more = clips.length > LISTED ? `, and ${clips.length - LISTED} more` : "";
  const heading = clips.length > 0 ? `${name}, with the clips ${clips.slice(0, LISTED).join(", ")}${more}` : name;
  return [heading, ...warnings.slice(0, LISTED)];
}

async function showFiles(player: Player, files: File[], signal: AbortSignal): Promise<string[]> {
  const [table, others] = [files.find(isTable), files.filter((file) => !isTable(file))];
  const model = others.length > 0 ? await modelAmong(others, own?.[1], signal) : undefined;
  const lines = model ? describe(model[0]) : [];
  let tracks: Tracks | undefined;
  try {
    tracks = table && (await readTable(table));
  } catch (error) {
    // A model often comes with a licence in a file of text.
    if (!model) throw error;
    lines.push(`Left out: ${(error as Error).message.split("\n")[0]}`);
  }
  try {
    await stage(player, model ?? own, signal, tracks);
    return tracks ? [`Replaying ${table?.name}`, ...tracks.warnings().slice(0, LISTED), ...lines] : lines;
  } finally {
    tracks?.free();
  }
}

function open(player: Player, files: File[]): void {
  const names = files.slice(0, LISTED).map(({ name }) => name);
  const onFault = (error: Error): unknown => (player.show ? complain(error) : showPeople(player, error.message));
  if (files.length > 0)
    void change(`Reading ${names.join(", ")}…`, (signal) => showFiles(player, files, signal), onFault);
}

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
  if (!model) return showPeople(player, ...notes);
  const fetch = async (signal: AbortSignal): Promise<string[]> => {
    const sources = { model, clips: [] };
    const loaded = await load(sources, signal);
    await stage(player, [loaded, sources], signal);
    return [...notes, ...describe(loaded)];
  };
  await change(`Fetching ${model}…`, fetch, (error) => showPeople(player, ...notes, error.message));
}

start().catch(complain);
