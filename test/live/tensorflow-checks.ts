import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { execFileSync } from "node:child_process";
import { DTYPES } from "../../server/src/frameworks/tensorflow/model/dtypes";
import { lookUpKernel } from "../../server/src/frameworks/tensorflow/dispatch/lookup";
import { withDefaults } from "../../server/src/frameworks/tensorflow/model/op-def";
import { helperMacros } from "../../server/src/frameworks/tensorflow/read/prelude";
import { runPythonJson, SEED } from "./support";
import { buildFlags } from "./tensorflow-support";

const LOOK_UP = `
import json, sys, tensorflow
from tensorflow.core.framework import node_def_pb2, types_pb2
from tensorflow.python.util import _pywrap_kernel_registry as registry
def look_up(op, device, types):
    node = node_def_pb2.NodeDef(name="node", op=op, device=f"/device:{device}:0")
    for name, dtype in types.items():
        node.attr[name].type = types_pb2.DataType.Value(dtype)
    return registry.TryFindKernelClass(node.SerializeToString()).decode()
print(json.dumps([look_up(*node) for node in json.load(sys.stdin)]))`;

/** Random nodes get the kernel that TensorFlow picks, or none where it refuses them. */
export function assertLookUps(python: string, catalog, count: number) {
  const draw = fc.record({
    op: fc.constantFrom(...catalog.opNames()),
    device: fc.constantFrom("CPU", "CPU", "GPU", "NPU"),
    picks: fc.array(fc.nat(), { minLength: 8, maxLength: 8 }),
  });
  const nodes = fc.sample(draw, { seed: SEED, numRuns: count }).map(({ op, device, picks }) => {
    const constraints = catalog
      .entry(op)
      .kernels.flatMap((kernel) => kernel.constraints)
      .filter(({ kind }) => kind === "type");
    const types = [...new Set(constraints.map(({ attr }) => attr))].map((attr, index) => {
      const likely = [...constraints.flatMap((each) => (each.attr === attr ? each.values : [])), DTYPES[picks[7] % 23]];
      return [attr, likely[picks[index % 7] % likely.length]];
    });
    return [op, device, Object.fromEntries(types)];
  });
  const ours = nodes.map(([op, device, types]) => {
    const attrs = new Map(
      Object.entries(types).map(([attr, type]) => [attr, { kind: "type", isList: false, values: [type] }]),
    );
    const { definition, kernels } = catalog.entry(op);
    const lookup = lookUpKernel(kernels, { device, attrs: withDefaults(definition.opDef, attrs) });
    return lookup.outcome === "found" ? lookup.kernel.className : "";
  });
  const theirs = runPythonJson(python, LOOK_UP, nodes);
  assert.ok(theirs.filter(Boolean).length > nodes.length / 4);
  assert.deepEqual(nodes.filter((_, index) => ours[index] !== theirs[index]).slice(0, 10), []);
}

/** Each `TF_CALL_…` macro expands as it does in the installation's header. */
export function assertTypeFamilies(python: string, traits?) {
  const ours = helperMacros(traits);
  const families = new Set(ours.match(/(?<=#define )TF_CALL_\w+/g));
  const theirs = readFileSync(`${buildFlags(python).include}/tensorflow/core/framework/register_types.h`, "utf8");
  const expand = (macros, defines) => {
    const uses = [...families].map((family) => `"${family}" ${family}(KEEP)`);
    const input = [macros.replace(/^#include.*/gm, ""), "#define KEEP(type) type", ...uses].join("\n");
    const lines = execFileSync("g++", ["-E", "-P", "-xc++", ...defines, "-"], { input, encoding: "utf8" })
      .trim()
      .split("\n");
    return lines.map((line) => line.trim().split(/\s+/).sort().join(" "));
  };
  for (const defines of [[], ["-DIS_MOBILE_PLATFORM"], ["-DIS_MOBILE_PLATFORM", "-D__ANDROID_TYPES_FULL__"]]) {
    assert.deepEqual(expand(ours, defines), expand(theirs, defines), defines.join(" "));
  }
}
