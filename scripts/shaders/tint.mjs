// Builds WebGPU pipelines as Chromium would, within the default limits: with Tint, on the back end of Dawn that needs no GPU.
//
// usage: node tint.mjs PIPELINE.json...
//
// translate.rs writes the files. This one runs from a copy beside node_modules, where its import is found.
import { readFileSync } from "node:fs";
import { create } from "webgpu";

/**
 * @typedef {{ code: string }} Source
 * @typedef {{ compute: Source } | { vertex: Source, fragment?: Source & { targets: GPUColorTargetState[] } }} Pipeline
 */

// Dawn's objects don't keep this alive.
const gpu = create(["backend=null"]);
const device = await (await gpu.requestAdapter())?.requestDevice();
if (!device) {
  throw new Error("Dawn has no null adapter");
}
/** @type {Map<string, GPUShaderModule>} */
const modules = new Map();

/**
 * @template {Source} Stage
 * @param {GPUDevice} device
 * @param {Stage} stage
 * @returns {Stage & { module: GPUShaderModule }}
 */
function withModule(device, stage) {
  const module = modules.get(stage.code) ?? device.createShaderModule({ code: stage.code });
  modules.set(stage.code, module);
  return { ...stage, module };
}

for (const file of process.argv.slice(2)) {
  /** @type {Pipeline} */
  const pipeline = JSON.parse(readFileSync(file, "utf8"));
  device.pushErrorScope("internal");
  device.pushErrorScope("validation");
  if ("compute" in pipeline) {
    device.createComputePipeline({ layout: "auto", compute: withModule(device, pipeline.compute) });
  } else {
    device.createRenderPipeline({
      layout: "auto",
      vertex: withModule(device, pipeline.vertex),
      fragment: pipeline.fragment && withModule(device, pipeline.fragment),
      depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "greater" },
    });
  }
  for (const error of [await device.popErrorScope(), await device.popErrorScope()]) {
    if (error) {
      console.log(error.message);
      process.exitCode = 1;
    }
  }
}
device.destroy();
// Node would wait on Dawn for as long as `gpu` lives.
process.exit();
