import { FRAMEWORKS } from "../../server/src/frameworks";
import { disk } from "../../server/src/workspace/files/disk";
import { openModel } from "../../server/src/workspace/queries/model";
import { openFixture, writeFixture } from "./fixture";

/** A PyTorch backend with a fallback to the CPU, and kernels for `add.out`, `addmm` and `sin`. */
export const PYTORCH_BACKEND = {
  "backend.cpp": `TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&to_cpu>()); }
    TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("add.out", add_out); m.impl("addmm", addmm); m.impl("sin", sin); }`,
};

/** Writes a model's bytes or text to the disk, and gives its path. */
export function modelFile(content, name = "model") {
  return `${writeFixture({ [name]: content })}/${name}`;
}

export async function checkModel(path, device, sources = {}, options = {}) {
  const { registry } = await openFixture(sources, options);
  return (await openModel(path, FRAMEWORKS, disk)).check({ device, ...options }, registry);
}

/** Each op with its `how`, or with several where its calls differ. */
export function howsOf({ ops }) {
  const hows = {};
  for (const { op, how } of ops) hows[op] = [...new Set([...(hows[op]?.split(" ") ?? []), how])].join(" ");
  return hows;
}
