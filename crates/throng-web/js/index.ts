export { Crowd } from "./crowd.js";
export type * from "./types.js";
export { loadModel, type Model, type ModelOptions, type Source } from "./model.js";
