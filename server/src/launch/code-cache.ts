// Compiling a bundle is a quarter of a short run, so the build leaves the engine's bytecode beside it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire, wrap } from "node:module";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** Runs a CommonJS bundle. */
export function runBundle(file: string): void {
  const run = compile(file).runInThisContext() as (exports: object, require: NodeJS.Require, module: object) => void;
  run({}, createRequire(file), {});
}

/** The engine takes the cache only under the flags that it was made with, and else compiles as usual. */
export function compile(file: string): Script {
  const cache = cacheOf(file);
  return scriptOf(file, existsSync(cache) ? readFileSync(cache) : undefined);
}

export function writeCache(file: string): void {
  // Else it would hold only the functions that have run.
  setFlagsFromString("--no-lazy");
  const script = scriptOf(file);
  setFlagsFromString("--lazy");
  writeFileSync(cacheOf(file), script.createCachedData());
}

function scriptOf(filename: string, cachedData?: Buffer): Script {
  return new Script(wrap(readFileSync(filename, "utf8")), { filename, cachedData });
}

/** Named for the very engine, since its own check would let bytecode from another build of one version pass. */
function cacheOf(file: string): string {
  return `${file}.${process.versions.node}-${process.versions.v8}-${process.platform}-${process.arch}.cache`;
}
