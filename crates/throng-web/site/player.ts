// Plays a show on a screen, frame after frame, and keeps the panel in step with it.

import { Pace } from "./pace.js";
import {
  chosen,
  complain,
  inDigits,
  isSilent,
  type Legend,
  page,
  say,
  setText,
  showLegend,
  showProfile,
} from "./page.js";
import { Screen } from "./screen.js";
import type { Show } from "./wasm/demo.js";

/** So many losses of the device within a minute, and it gives up. */
const LOSSES = 4;

/** The slider's stops are 1 to 9, 10 to 90, and so on. */
export const actorsAt = (stop: number): number => (1 + (stop % 9)) * 10 ** Math.floor(stop / 9);

function stopOf(actors: number): number {
  const decade = String(actors).length - 1;
  return 9 * decade + Math.round(actors / 10 ** decade) - 1;
}

export class Player {
  screen: Screen;
  show: Show | undefined;
  /** Whether the visitor has chosen the number of actors. If not, a slow device gets fewer. */
  isChosen = false;
  #wanted = 1;
  #isPaused = false;
  #isLost = false;
  /** Of a replay. */
  #seconds = 0;
  #losses: number[] = [];
  readonly #pace = new Pace();

  constructor(screen: Screen) {
    this.screen = this.#watch(screen);
    document.addEventListener("visibilitychange", () => this.#pace.restart());
    void this.#run();
  }

  start(show: Show): void {
    this.show?.free();
    [this.show, this.#seconds] = [show, 0];
    page.plazaControls.hidden = !(page.replayControls.hidden = show.length() === undefined);
    page.panel.hidden = false;
    this.restyle();
    this.want(this.#wanted);
  }

  /** As the panel's choices say. */
  restyle(): void {
    this.show?.setMode(chosen(page.modes));
    showLegend(this.show?.setColouring(chosen(page.colourings)) as Legend | undefined);
    this.#pace.restart();
  }

  want(actors: number): void {
    this.#wanted = actors;
    page.actors.valueAsNumber = stopOf(actors);
    page.count.value = page.actors.ariaValueText = inDigits(actors);
    this.#grow();
  }

  pause(isPaused = !this.#isPaused): void {
    this.#isPaused = isPaused;
    page.pause.textContent = isPaused ? "Play" : "Pause";
  }

  /** To a share of a replay. */
  seek(share: number): void {
    this.#seconds = share * (this.show?.length() ?? 0);
  }

  /** A little at a time, so that the page answers while a million join. */
  #grow(): void {
    const { show } = this;
    if (!show || show.length() !== undefined || show.actors() === this.#wanted) return;
    this.#pace.restart();
    try {
      for (const until = performance.now() + 12; performance.now() < until && show.actors() !== this.#wanted;) {
        show.resize(Math.max(show.actors() - 2000, Math.min(show.actors() + 200, this.#wanted)));
      }
    } catch (error) {
      complain(error);
      return this.want(show.actors());
    }
    clearTimeout(this.#growing);
    this.#growing = setTimeout(() => this.#grow());
  }
  #growing: number | undefined;

  async #run(): Promise<never> {
    let [last, done] = [performance.now(), Promise.resolve()];
    for (;;) {
      const now = await new Promise<number>(requestAnimationFrame);
      const [elapsed, before] = [Math.max(now - last, 0), done];
      last = now;
      if (!this.show || this.#isLost) continue;
      try {
        this.#draw(this.show, this.#isPaused ? 0 : Math.min(elapsed / 1000, 0.25));
        if (this.#pace.add(elapsed)) this.#report(this.show);
      } catch (error) {
        // Nothing on that device can be trusted again, and losing it starts the way back.
        console.error(error);
        this.#isLost = true;
        this.screen.gpu.destroy();
      }
      // No more than two frames wait for the GPU, so that a slow one still answers the visitor.
      done = this.screen.gpu.queue.onSubmittedWorkDone().catch(() => undefined);
      await before;
    }
  }

  #draw(show: Show, step: number): void {
    const length = show.length();
    if (length !== undefined) {
      this.#seconds = this.#seconds + step > length ? 0 : this.#seconds + step;
      show.seek(this.#seconds);
      if (!page.time.matches(":active")) page.time.valueAsNumber = length && (1000 * this.#seconds) / length;
      setText(page.clock, (page.time.ariaValueText = `${this.#seconds.toFixed(1)} s`));
    }
    show.frame(this.screen.texture(), step);
    const people = `${inDigits(show.actors())} ${show.actors() === 1 ? "actor" : "actors"}`;
    const { frame } = this.#pace;
    setText(
      page.summary,
      frame ? `${people} · ${frame.toFixed(1)} ms · ${Number((1000 / frame).toPrecision(2))} fps` : people,
    );
  }

  #report(show: Show): void {
    page.poster.hidden = true;
    showProfile([["adapter", this.screen.name], ...(show.profile() as [string, string][])]);
    if (show.actors() <= 100_000) show.recall();
    if (!this.#pace.isSlow) return;
    const fewer = this.#pace.affordable(this.#wanted);
    if (Math.min(this.screen.density, devicePixelRatio) > 1) {
      this.screen.density = 1;
    } else if (!this.isChosen && show.length() === undefined && fewer < this.#wanted) {
      this.want(fewer);
      if (isSilent()) say("This device is slow, so it shows fewer actors. The slider brings more.");
    }
  }

  #watch(screen: Screen): Screen {
    void screen.gpu.lost.then(() => this.#recover()).catch(complain);
    return screen;
  }

  async #recover(): Promise<void> {
    this.#isLost = true;
    this.#losses = [...this.#losses.filter((then) => performance.now() - then < 60_000), performance.now()];
    page.poster.hidden = false;
    if (this.#losses.length >= LOSSES)
      throw new Error("The graphics device keeps failing. Reload the page to try again.");
    // The crowd may have been too much for it.
    if (this.#losses.length > 1) this.want(Math.ceil(this.#wanted / 4));
    // Just after a reset there may be no adapter.
    let opened = Screen.open(page.stage);
    for (const seconds of [1, 2, 4]) {
      opened = opened.catch(() =>
        new Promise((next) => setTimeout(next, 1000 * seconds)).then(() => Screen.open(page.stage)),
      );
    }
    const screen = await opened;
    this.show?.moveTo(screen.device);
    this.screen.device.free();
    [this.screen, this.#isLost] = [this.#watch(screen), false];
    this.#pace.restart();
    say("The graphics device was lost, and the crowd has moved to a new one.");
  }
}
