import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { openSnapshot } from "../../server/src/core/catalog";
import { tensorflowCatalog } from "../../server/src/frameworks/tensorflow/model/catalog";
import { buildOpDef } from "../../server/src/frameworks/tensorflow/spec/definition";
import { canonical, mutatedCalls } from "../frameworks/tensorflow/spec/recorded";
import { writeFixture } from "../support/fixture";
import { liveSuite, recordSection, runPythonJson, SEED } from "./support";
import { assertLookUps, assertTypeFamilies } from "./tensorflow-checks";
import { compile } from "./tensorflow-support";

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
    assertLookUps(python, catalog, 20_000);
  });

  test("each built-in type family expands to the types that TensorFlow's header gives", () => {
    assertTypeFamilies(python);
  });
});
