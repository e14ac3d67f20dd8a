// The page's elements. Whatever comes from a file is only ever set as text.

function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

export const page = {
  poster: element("poster", HTMLImageElement),
  stage: element("stage", HTMLCanvasElement),
  summary: element("summary", HTMLElement),
  panel: element("panel", HTMLElement),
  plazaControls: element("plaza-controls", HTMLElement),
  actors: element("actors", HTMLInputElement),
  count: element("count", HTMLOutputElement),
  replayControls: element("replay-controls", HTMLElement),
  time: element("time", HTMLInputElement),
  clock: element("clock", HTMLOutputElement),
  colourings: element("colourings", HTMLFieldSetElement),
  modes: element("modes", HTMLFieldSetElement),
  open: element("open", HTMLButtonElement),
  pause: element("pause", HTMLButtonElement),
  reset: element("reset", HTMLButtonElement),
  files: element("files", HTMLInputElement),
  drop: element("drop", HTMLElement),
};

const [notice, message] = [element("notice", HTMLElement), element("message", HTMLElement)];
element("dismiss", HTMLButtonElement).onclick = () => say();

/** With no lines, it takes the last ones away. */
export function say(...lines: string[]): void {
  notice.hidden = lines.length === 0;
  notice.classList.remove("error");
  message.textContent = lines.join("\n");
}

export function complain(error: unknown): void {
  say(error instanceof Error ? error.message : String(error));
  notice.classList.add("error");
}

export const isSilent = (): boolean => notice.hidden === true;

export const chosen = (group: HTMLFieldSetElement): string =>
  group.querySelector<HTMLInputElement>(":checked")?.value ?? "";

export const inDigits = (count: number): string => count.toLocaleString("en");

export function setText(of: HTMLElement, text: string): void {
  if (of.textContent !== text) of.textContent = text;
}

export function showProfile(rows: [string, string][]): void {
  const cell = (tag: string, textContent: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent });
  element("profile", HTMLElement).replaceChildren(
    ...rows.flatMap(([name, value]) => [cell("dt", name), cell("dd", value)]),
  );
}

/** Its name, the numbers at its ends, and its linear colours. */
export type Legend = [string, [number, number], number[][]];

export function showLegend(legend: Legend | undefined): void {
  const line = element("legend", HTMLElement);
  line.hidden = !legend;
  if (!legend) return;
  const [name, ends, colours] = legend;
  line.textContent = `${name}, from ${ends.map((end) => Number(end.toPrecision(3))).join(" to ")}`;
  line.style.setProperty(
    "--ramp",
    `linear-gradient(90deg, ${colours.map((it) => `color(srgb-linear ${it.join(" ")})`).join()})`,
  );
}
