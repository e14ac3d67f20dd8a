// How long frames take, and what to give up where they take too long.

/** In milliseconds. */
const SLOW = 50;
const WINDOW = 1000;
export const FEWEST = 50;

export class Pace {
  /** In milliseconds, or 0 before it is known. */
  frame = 0;
  /** The same without the longest, so that one stall doesn't count. */
  #usual = 0;
  #times: number[] = [];

  /** After a change, whose first frame compiles shaders. */
  restart(): void {
    this.#times = [];
  }

  /** Says whether `frame` is new. */
  add(milliseconds: number): boolean {
    const times = this.#times;
    times.push(milliseconds);
    const sum = times.reduce((a, b) => a + b);
    if (times.length < 4 || sum < WINDOW) return false;
    [this.frame, this.#usual] = [sum / times.length, (sum - Math.max(...times)) / (times.length - 1)];
    this.restart();
    return true;
  }

  get isSlow(): boolean {
    return this.#usual > SLOW;
  }

  /** So many should take about two thirds of a slow frame. */
  affordable(actors: number): number {
    const share = Math.max(0.25, (0.66 * SLOW) / this.#usual);
    return Math.max(Math.min(actors, FEWEST), Number((actors * share).toPrecision(1)));
  }
}
