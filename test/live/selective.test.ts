import assert from "node:assert/strict";
import path from "node:path";
import { selectKernels } from "../../server/src/frameworks/selective/generate/header-tool";
import { disk } from "../../server/src/workspace/files/disk";
import { openFixture, openFixtureOnDisk, scratchFolder } from "../support/fixture";
import { liveSuite, runPythonJson } from "./support";

const SAVE_AND_SELECT = `
import json, os
import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow.python.tools import selective_registration_header_lib as tool

class Tagger(tf.Module):
    def __init__(self):
        self.weights = tf.Variable(tf.ones([4, 4]))
        self.table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], [1, 2]), 0)

    @tf.function(input_signature=[tf.TensorSpec([None, 4]), tf.TensorSpec([None], tf.string)], autograph=False)
    def __call__(self, x, words):
        ids = self.table.lookup(tf.strings.lower(words))
        step = lambda left, x: (left - 1, tf.nn.gelu(x @ self.weights))
        _, x = tf.while_loop(lambda left, x: left > 0, step, (tf.reduce_max(ids), x))
        x = tf.cond(tf.reduce_sum(x) > 0, lambda: tf.nn.softmax(x), lambda: -x)
        return tf.argmax(tf.cast(x, tf.float64), axis=1), tf.math.top_k(x, 2).indices

tf.saved_model.save(Tagger(), "model")
saved = saved_model_pb2.SavedModel.FromString(open("model/saved_model.pb", "rb").read())
os.mkdir("text")
tf.io.write_graph(saved, "text", "saved_model.pbtxt")
tf.io.write_graph(saved.meta_graphs[0], ".", "model.meta", as_text=False)
tf.io.write_graph(saved.meta_graphs[0].graph_def, ".", "graph.pb", as_text=False)
pairs = tool.get_ops_and_kernels("rawproto", ["graph.pb"], "NoOp:NoOp,_Recv:RecvOp,_Send:SendOp")
print(json.dumps([[op, kernel or ""] for op, kernel in pairs]))
`;

liveSuite("tensorflow", "a SavedModel that TensorFlow writes", (python) => {
  let folder, expected;
  suiteSetup(() => {
    folder = scratchFolder();
    expected = runPythonJson(python, SAVE_AND_SELECT, null, folder);
  });

  test("gives in each of its forms what TensorFlow's tool gives for its graph", async () => {
    assert.ok(
      expected.some(([op]) => op === "Softmax"),
      "an op that only a library function has",
    );
    const { registry } = await openFixture({});
    for (const model of ["model", "model/saved_model.pb", "text", "model.meta", "graph.pb"]) {
      const { text } = selectKernels({ models: [path.join(folder, model)], output: "ops-list" }, registry, disk);
      assert.deepEqual(JSON.parse(text), expected, model);
    }
  });

  test("has no finding in its text form", async () => {
    const { workspace } = await openFixtureOnDisk({}, { paths: [folder] });
    assert.ok(workspace.factsIn(path.join(folder, "text/saved_model.pbtxt")).length > 50);
    assert.deepEqual(workspace.findings(), []);
  });
});
