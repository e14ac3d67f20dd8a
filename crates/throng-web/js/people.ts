/** Eight people for `loadModel`, with clips to stand, walk, run, wave, cheer, talk, sit and fall. */
export const people: readonly URL[] = [
  new URL("./people/person-3.glb", import.meta.url),
  new URL("./people/person-4.glb", import.meta.url),
  new URL("./people/person-5.glb", import.meta.url),
  new URL("./people/person-7.glb", import.meta.url),
  new URL("./people/person-12.glb", import.meta.url),
  new URL("./people/person-16.glb", import.meta.url),
  new URL("./people/person-32.glb", import.meta.url),
  new URL("./people/person-38.glb", import.meta.url),
];
