// The canvas and its device.

import { Device } from "./wasm/demo.js";

/** More pixels than this only make a crowd slower. */
const MOST_PIXELS = 4e6;

export class Screen {
  readonly device: Device;
  readonly gpu: GPUDevice;
  /** Pixels for each of CSS's, at most. */
  density = 2;
  readonly #context: GPUCanvasContext;

  private constructor(device: Device, canvas: HTMLCanvasElement) {
    [this.device, this.gpu] = [device, device.handle() as GPUDevice];
    this.#context = canvas.getContext("webgpu") as GPUCanvasContext;
    this.#context.configure({ device: this.gpu, format: "rgba8unorm" });
  }

  static async open(canvas: HTMLCanvasElement): Promise<Screen> {
    const device = await Device.request().catch((cause: unknown) => {
      throw new Error(
        "This browser has WebGPU, but gives this page no graphics adapter. Hardware acceleration may be off, or the driver blocked.",
        { cause },
      );
    });
    return new Screen(device, canvas);
  }

  get name(): string {
    const { vendor, architecture, description } = this.gpu.adapterInfo;
    return description || `${vendor} ${architecture}`;
  }

  /** For this frame. */
  texture(): GPUTexture {
    const canvas = this.#context.canvas as HTMLCanvasElement;
    const { clientWidth, clientHeight } = canvas;
    const scale = Math.min(devicePixelRatio, this.density, Math.sqrt(MOST_PIXELS / (clientWidth * clientHeight)));
    const [width, height] = [
      Math.max(1, Math.round(scale * clientWidth)),
      Math.max(1, Math.round(scale * clientHeight)),
    ];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    return this.#context.getCurrentTexture();
  }
}

/** In words, if this browser can't have it. */
export function lackOfWebGpu(): string | undefined {
  if (!isSecureContext)
    return "This is only a picture: browsers give WebGPU to pages on HTTPS or localhost, and this one is on neither.";
  if (!("gpu" in navigator))
    return "This is only a picture: the crowd needs WebGPU, which this browser lacks. A recent Chrome, Edge, Safari or Firefox has it on most devices.";
  return undefined;
}
