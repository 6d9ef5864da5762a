import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { openSnapshot } from "../../server/src/core/catalog";
import { tensorflowCatalog } from "../../server/src/frameworks/tensorflow/model/catalog";
import { DTYPES } from "../../server/src/frameworks/tensorflow/model/dtypes";
import { lookUpKernel } from "../../server/src/frameworks/tensorflow/dispatch/lookup";
import { withDefaults } from "../../server/src/frameworks/tensorflow/model/op-def";
import { helperMacros } from "../../server/src/frameworks/tensorflow/read/prelude";
import { buildOpDef } from "../../server/src/frameworks/tensorflow/spec/definition";
import { canonical, mutatedCalls } from "../frameworks/tensorflow/spec/recorded";
import { writeFixture } from "../support/fixture";
import { liveSuite, recordSection, runPythonJson, SEED } from "./support";
import { buildFlags, compile } from "./tensorflow-support";

const BUILDER = `
#include "tensorflow/core/framework/op_def_builder.h"
#include "tensorflow/core/framework/op_def_util.h"

// Gives the size of the serialized OpDef, or -1 where TensorFlow refuses the specs.
extern "C" int build(int count, const char** methods, const char** specs, char* out, int capacity) {
  tensorflow::OpDefBuilder builder("Op");
  for (int i = 0; i < count; ++i) {
    if (*methods[i] == 'A') builder.Attr(specs[i]);
    if (*methods[i] == 'I') builder.Input(specs[i]);
    if (*methods[i] == 'O') builder.Output(specs[i]);
  }
  tensorflow::OpRegistrationData data;
  if (!builder.Finalize(&data).ok() || !tensorflow::ValidateOpDef(data.op_def).ok()) return -1;
  return data.op_def.SerializeAsString().copy(out, capacity);
}`;

const BUILD = `
import ctypes, json, sys, tensorflow
from google.protobuf import json_format
from tensorflow.core.framework import op_def_pb2
path, definitions = json.load(sys.stdin)
library, out = ctypes.CDLL(path, ctypes.RTLD_GLOBAL | 1), ctypes.create_string_buffer(1 << 16)
def build(calls):
    column = lambda field: (ctypes.c_char_p * len(calls))(*(call[field].encode() for call in calls))
    size = library.build(len(calls), column("method"), column("text"), out, len(out))
    return None if size < 0 else json_format.MessageToDict(op_def_pb2.OpDef.FromString(out.raw[:size]))
print(json.dumps([build(calls) for calls in definitions]))`;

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

liveSuite("tensorflow", "the model of TensorFlow", (python) => {
  test(`mutated specs get TensorFlow's verdict and OpDef (seed ${SEED})`, () => {
    const definitions = fc.sample(mutatedCalls, { seed: SEED, numRuns: 20_000 });
    const library = compile(python, writeFixture({ "builder.cc": BUILDER }), "builder.cc");
    const verdicts = runPythonJson(python, BUILD, [library, definitions]);
    const misses = definitions.flatMap((calls, index) => {
      const { opDef, refusals } = buildOpDef("Op", calls);
      const [ours, theirs] = [refusals.length > 0 ? null : opDef, verdicts[index]].map(
        (each) => each && canonical(each),
      );
      return isDeepStrictEqual(ours, theirs)
        ? []
        : [JSON.stringify({ specs: calls.map(({ text }) => text), ours, theirs })];
    });
    assert.deepEqual(misses.slice(0, 10), []);
  });

  test(`with a fresh snapshot, the lookup picks TensorFlow's kernel (seed ${SEED})`, () => {
    const snapshot = recordSection(python, "tensorflow");
    const catalog = openSnapshot(tensorflowCatalog, JSON.parse(readFileSync(snapshot, "utf8")).sections.tensorflow);
    const draw = fc.record({
      op: fc.constantFrom(...catalog.opNames()),
      device: fc.constantFrom("CPU", "CPU", "GPU", "NPU"),
      picks: fc.array(fc.nat(), { minLength: 8, maxLength: 8 }),
    });
    const nodes = fc.sample(draw, { seed: SEED, numRuns: 20_000 }).map(({ op, device, picks }) => {
      const constraints = catalog
        .entry(op)
        .kernels.flatMap((kernel) => kernel.constraints)
        .filter(({ kind }) => kind === "type");
      const types = [...new Set(constraints.map(({ attr }) => attr))].map((attr, index) => {
        const likely = [
          ...constraints.flatMap((each) => (each.attr === attr ? each.values : [])),
          DTYPES[picks[7] % 23],
        ];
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
  });

  test("each built-in type family expands to the types that TensorFlow's header gives", () => {
    const ours = helperMacros();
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
  });
});
