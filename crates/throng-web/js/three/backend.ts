// All that is known of the insides of three.js's WebGPU backend. They change between its releases, so the package names one.

import type * as THREE from "three/webgpu";

import type { Target } from "../types.js";

interface RenderContext {
  textures: THREE.Texture[] | null;
  depthTexture: THREE.Texture | null;
  depth: boolean;
  stencil: boolean;
  camera: THREE.Camera;
  activeCubeFace: number;
  activeMipmapLevel: number;
  viewport: boolean;
  viewportValue: THREE.Vector4;
  scissor: boolean;
  scissorValue: THREE.Vector4;
}

interface Pass {
  currentPass: GPURenderPassEncoder;
  encoder: GPUCommandEncoder;
  descriptor: GPURenderPassDescriptor;
}

interface Backend {
  device?: GPUDevice;
  compatibilityMode: boolean;
  context: GPUCanvasContext;
  textureUtils: { getColorBuffer(): GPUTexture; getDepthBuffer(depth: boolean, stencil: boolean): GPUTexture };
  get(context: RenderContext): Pass;
  get(texture: THREE.Texture): { texture?: GPUTexture; msaaTexture?: GPUTexture };
  updateViewport(context: RenderContext): void;
  updateScissor(context: RenderContext): void;
  _continueTimestampQuery(descriptor: GPURenderPassDescriptor): void;
  _resetRenderContextData(pass: Pass): void;
}

const insides = (renderer: THREE.WebGPURenderer) =>
  renderer as unknown as { backend: Backend; _currentRenderContext: RenderContext; _precompilationState: unknown };

/** In `compileAsync`, where objects have their turns and there is no pass. */
export const isCompiling = (renderer: THREE.WebGPURenderer): boolean => insides(renderer)._precompilationState !== null;

export async function deviceOf(renderer: THREE.WebGPURenderer): Promise<GPUDevice> {
  if (!renderer?.isWebGPURenderer) throw new TypeError('a crowd needs the WebGPURenderer of "three/webgpu"');
  await renderer.init();
  const { device, compatibilityMode } = insides(renderer).backend;
  if (!device || compatibilityMode) {
    throw new Error(
      "a crowd needs all of WebGPU, and this renderer has WebGL or the compatibility mode\n  WebGPU needs a browser that has it, and a page on HTTPS or localhost.",
    );
  }
  if (renderer.logarithmicDepthBuffer)
    throw new Error("a crowd can't write logarithmic depths\n  Use `reversedDepthBuffer` in their place.");
  return device;
}

/** The one that is drawn into, if it has been made. */
export function textureOf(
  renderer: THREE.WebGPURenderer,
  texture: THREE.Texture | null | undefined,
): GPUTexture | undefined {
  const made = texture ? insides(renderer).backend.get(texture) : undefined;
  return made?.msaaTexture ?? made?.texture;
}

/** That of the present pass. A shadow map's has no colour. */
export function targetOf(renderer: THREE.WebGPURenderer, device?: GPUDevice): Target {
  const { backend, _currentRenderContext: context } = insides(renderer);
  if (device && device !== backend.device)
    throw new Error("the crowd is on another renderer's device\n  Call its `moveTo`.");
  const { textures, depthTexture, camera } = context;
  if (!context.depth || (textures?.length ?? 1) > 1 || "isArrayCamera" in camera) {
    throw new Error("a crowd is drawn through one camera, into one colour texture with a depth buffer");
  }
  const depth = textureOf(renderer, depthTexture) ?? backend.textureUtils.getDepthBuffer(true, context.stencil);
  const canvas = (): GPUTexture =>
    depth.sampleCount > 1 ? backend.textureUtils.getColorBuffer() : backend.context.getCurrentTexture();
  return {
    colour: textures ? textureOf(renderer, textures[0])! : canvas(),
    depth,
    layer: context.activeCubeFace,
    level: context.activeMipmapLevel,
    reversedDepth: camera.reversedDepth,
    viewport: context.viewport ? context.viewportValue.toArray() : undefined,
    scissor: context.scissor ? context.scissorValue.toArray() : undefined,
  };
}

/** Submits what the present pass has so far, does some work, and goes on in a pass that keeps what is there. */
export function interrupt<T>(renderer: THREE.WebGPURenderer, work: () => T): T {
  const { backend, _currentRenderContext: context } = insides(renderer);
  const [pass, device] = [backend.get(context), backend.device!];
  if (!(pass.currentPass instanceof GPURenderPassEncoder)) throw new Error("a crowd can't be in a BundleGroup");
  pass.currentPass.end();
  device.queue.submit([pass.encoder.finish()]);
  try {
    return work();
  } finally {
    const { colorAttachments, depthStencilAttachment: depth } = pass.descriptor;
    for (const attachment of colorAttachments) attachment!.loadOp = "load";
    Object.assign(depth!, { depthLoadOp: "load" }, context.stencil && { stencilLoadOp: "load" });
    backend._continueTimestampQuery(pass.descriptor);
    pass.encoder = device.createCommandEncoder();
    pass.currentPass = pass.encoder.beginRenderPass(pass.descriptor);
    backend._resetRenderContextData(pass);
    if (context.viewport) backend.updateViewport(context);
    if (context.scissor) backend.updateScissor(context);
  }
}
