// Which C++ file a new kernel or definition belongs in. A CPU build leaves out the `.cu` files, and a project keeps each
// backend's kernels in files of their own.
import { posix } from "node:path";
import { unique } from "../../../core/collections";
import type { Registry } from "../../../core/registry";
import { libraries, type Library } from "../model/facts";
import { gatherOp, isShipped } from "../model/op";
import { splitOpName } from "../model/op-name";

const DEVICE_FILES: Readonly<Record<string, RegExp>> = { CUDA: /\.(cu|hip)$/i, MPS: /\.mm$/i };

/** The backend whose compiler alone builds the file. */
export function backendOfFile(file: string): string | undefined {
  return Object.keys(DEVICE_FILES).find((key) => DEVICE_FILES[key]?.test(file));
}

/** The files that may take an op's kernel for a key. More than one means that the user must choose. */
export function kernelHomes(current: string, op: string, key: string, registry: Registry): string[] {
  const { namespace } = splitOpName(op);
  const withBlock = filesWith(namespace, (library) => library.key === key, registry);
  if (withBlock.includes(current)) return [current];
  const { definitions, kernels } = gatherOp(op, registry);
  const related = [current, ...[...definitions, ...kernels].map(({ span }) => span.file)];
  if (withBlock.length > 0) return likeliest(withBlock, related);
  const twin = `${current.replace(/\.\w+$/, "")}.cu`;
  if (key === "CUDA" && registry.text(twin) !== undefined) return [twin];
  const suits = [undefined, key].includes(backendOfFile(current));
  return suits ? [current] : definitionHomes(current, namespace, registry);
}

/** For a `.cu` file, those that every build has and that define the namespace's ops, if there are any. */
export function definitionHomes(current: string, namespace: string, registry: Registry): string[] {
  if (backendOfFile(current) === undefined) return [current];
  const files = filesWith(namespace, ({ kind }) => kind !== "IMPL", registry).filter((file) => !backendOfFile(file));
  return files.length > 0 ? likeliest(files, [current]) : [current];
}

function filesWith(namespace: string, isWanted: (library: Library) => boolean, registry: Registry): string[] {
  const wanted = registry.get(libraries, namespace).filter((library) => isShipped(library) && isWanted(library));
  return unique(wanted.flatMap(({ block }) => block?.body.file ?? []));
}

/** `muladd.cu` and `muladd_cuda.cpp` go with `muladd.cpp`. */
function likeliest(files: string[], related: readonly string[]): string[] {
  const stemOf = (file: string) => posix.parse(file).name.replace(/_(cpu|cuda|gpu|meta|host|kernels?)$/, "");
  const stems = new Set(related.map(stemOf));
  const alike = files.filter((file) => stems.has(stemOf(file)));
  return alike.length > 0 ? alike : files;
}
