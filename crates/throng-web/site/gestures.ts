// Turns drags, pinches, the wheel and keys into moves of the camera.

export interface Camera {
  turn(yaw: number, pitch: number, zoom: number): void;
  home(): void;
}

const KEYS: Record<string, [number, number, number]> = {
  ArrowLeft: [-0.1, 0, 1],
  ArrowRight: [0.1, 0, 1],
  ArrowUp: [0, 0.06, 1],
  ArrowDown: [0, -0.06, 1],
  "+": [0, 0, 0.8],
  "=": [0, 0, 0.8],
  "-": [0, 0, 1.25],
};

export function steer(stage: HTMLElement, camera: Camera): void {
  const fingers = new Map<number, PointerEvent>();
  const apart = (a: PointerEvent, b: PointerEvent): number => Math.max(Math.hypot(a.x - b.x, a.y - b.y), 10);
  stage.onpointerdown = (event) => {
    stage.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
  };
  stage.onpointerup = stage.onpointercancel = (event) => fingers.delete(event.pointerId);
  stage.onpointermove = (event) => {
    const before = fingers.get(event.pointerId);
    if (!before) return;
    fingers.set(event.pointerId, event);
    const other = [...fingers.values()].find((finger) => finger !== event);
    if (other) camera.turn(0, 0, apart(before, other) / apart(event, other));
    else camera.turn((before.x - event.x) / 200, (event.y - before.y) / 300, 1);
  };
  const scroll = (event: WheelEvent): void => {
    event.preventDefault();
    camera.turn(0, 0, Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY / 300))));
  };
  stage.addEventListener("wheel", scroll, { passive: false });
  addEventListener("keydown", (event) => {
    // A control has keys of its own, and so has the browser.
    if (![stage, document.body].includes(event.target as HTMLElement) || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const move = KEYS[event.key];
    if (move) camera.turn(...move);
    else if (event.key === "Home") camera.home();
  });
}
