import { crowdModule } from "./modules.js";
import init, { type Device, requestDevice } from "./wasm/crowd.js";

let started: Promise<unknown> | undefined;

/** Gives the module a device of the page's. */
export async function adopt(device: GPUDevice): Promise<Device> {
  if (typeof GPUDevice === "undefined" || !(device instanceof GPUDevice)) {
    throw new TypeError(
      "a crowd needs a GPUDevice\n  WebGPU needs a browser that has it, and a page on HTTPS or localhost.",
    );
  }
  const module = await crowdModule();
  await (started ??= init({ module_or_path: module }));
  // wgpu can only ask for a device of its own. For that one call, the adapter that it finds gives it this one.
  const { gpu } = navigator;
  const own = Object.getOwnPropertyDescriptor(gpu, "requestAdapter");
  const adapter = { requestDevice: () => Promise.resolve(device) };
  Object.defineProperty(gpu, "requestAdapter", { value: () => Promise.resolve(adapter), configurable: true });
  try {
    return requestDevice() as Promise<Device>;
  } finally {
    if (own) Object.defineProperty(gpu, "requestAdapter", own);
    else Reflect.deleteProperty(gpu, "requestAdapter");
  }
}
