// Each WebAssembly module is fetched and compiled once, when it is first needed, for the page and all its workers.

const compiled = new Map<string, Promise<WebAssembly.Module>>();

function compile(url: URL): Promise<WebAssembly.Module> {
  // Compiling a stream would fail on a server that gives the file another type.
  const module = compiled.get(url.href) ?? download(url).then((bytes) => WebAssembly.compile(bytes));
  compiled.set(url.href, module);
  module.catch(() => compiled.delete(url.href));
  return module;
}

export const crowdModule = (): Promise<WebAssembly.Module> => compile(new URL("./wasm/crowd_bg.wasm", import.meta.url));

export const importersModule = (): Promise<WebAssembly.Module> =>
  compile(new URL("./wasm/importers_bg.wasm", import.meta.url));

export async function download(url: URL, signal?: AbortSignal): Promise<ArrayBuffer> {
  const refusal = (why: string, cause?: unknown): Error =>
    new Error(`${JSON.stringify(url.href.slice(0, 300))} can't be fetched: ${why}`, { cause });
  const response = await fetch(url, { signal }).catch((cause: unknown) => {
    signal?.throwIfAborted();
    throw refusal("there is no answer, or its server doesn't let this page read it (CORS)", cause);
  });
  if (!response.ok) throw refusal(`its server says ${response.status}`);
  return response.arrayBuffer();
}
