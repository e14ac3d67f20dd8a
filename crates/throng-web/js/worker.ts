// Bakes one model. The page then ends it, which gives its memory back.

import type { Order, Outcome } from "./job.js";
import type { Model } from "./model.js";
import * as crowd from "./wasm/crowd.js";
import * as importers from "./wasm/importers.js";

onmessage = ({ data: { job, module, isGltf } }: MessageEvent<Order>): void => {
  const baker = isGltf ? crowd : importers;
  try {
    baker.initSync({ module });
    const model = baker.bake(job) as Model;
    postMessage({ model } satisfies Outcome, { transfer: [model.bytes.buffer] });
  } catch (error) {
    const { message } = error as Error;
    const trapped = `${JSON.stringify(job.model.name)} can't be read here: ${message}\n  It may need more memory than a page has. Try \`throng bake\`.`;
    postMessage({ error: error instanceof WebAssembly.RuntimeError ? trapped : message } satisfies Outcome);
  }
};
