import assert from "node:assert/strict";
import fc from "fast-check";
import { torch } from "../../server/src/frameworks/torch";
import { DEVICE_TYPES } from "../../server/src/frameworks/torch/model/keys";
import { DISPATCHER_KEYS } from "../../server/src/frameworks/torch/dispatch/what-if";
import { reportAsWords } from "../../server/src/render/report-text";
import { takeSnapshot } from "../../server/src/workspace/catalogs/snapshot";
import { textOf } from "../frameworks/torch/reports";
import { openFolder, scratchFolder, writeFixture } from "../support/fixture";
import { randomOps, sourceOf } from "./random-ops";
import { SEED, liveSuite, runPythonJson } from "./support";

const OPS = 600;
const DEVICES = [...DEVICE_TYPES.keys()];

const MIXED = [
  "cpu cuda",
  "cuda cpu",
  "xla cuda",
  "cpu meta",
  "cpu hip",
  "vulkan cpu",
  "fpga vulkan",
  "lazy cpu",
  "mtia xla",
];
const MODES = [{}, { autocast: true }, { inferenceMode: true }, { autocast: true, inferenceMode: true }];
const CALLS = [...DEVICES, ...MIXED].flatMap((each) => MODES.map((modes) => ({ device: each.split(" "), ...modes })));

/** Imports the file, then gives each op's table and what a call on each device does. Needs no such hardware. */
const OBSERVE = `
import contextlib, json, re, sys, warnings
warnings.simplefilter("ignore")
import torch, ops

class Elsewhere(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl
    __torch_dispatch__ = classmethod(lambda *arguments, **keywords: NotImplemented)

Key = torch._C.DispatchKey
plain = torch._C.DispatchKeySet(Key.Python).add(Key.PythonTLSSnapshot)

# torch.autocast would switch itself off for a device that is not there.
@contextlib.contextmanager
def autocast(devices):
    known = [device for device in devices if torch.amp.is_autocast_available(device)]
    for device in known:
        torch.set_autocast_enabled(device, True)
    try:
        yield
    finally:
        for device in known:
            torch.set_autocast_enabled(device, False)

def outcome(op, device, inferenceMode=False, **modes):
    ops.log.clear()
    ops.call.update(op=op, device=device[0])
    takes_tensors = str(op._schema.arguments[0].type) != "int"
    argument = [torch.Tensor._make_wrapper_subclass(Elsewhere, (1,), device=each) for each in device] if takes_tensors else 1
    try:
        with torch._C._ExcludeDispatchKeyGuard(plain), autocast(device if modes else []), torch.inference_mode(inferenceMode):
            op(argument)
    except RuntimeError as error:
        backend = re.search(r"from the '(\\w+)' backend", str(error))
        return [*ops.log, type(error).__name__ + (" " + backend[1] if backend else "")]
    return list(ops.log)

request = json.load(sys.stdin)
print(json.dumps({
    name: {
        "table": dict(re.findall(r"^(\\w+): .*\\[([a-z ]+)\\]$", torch._C._dispatch_dump_table("live::" + name), re.M)),
        "calls": [outcome(getattr(torch.ops.live, name).default, **call) for call in request["calls"]],
    }
    for name in request["ops"]
}))
`;

/** The kernels that `resolve` says run, and the error that it ends with, in the words of `OBSERVE`. */
function predicted(report, reached) {
  const [{ notes: verdicts }, { rows, notes }] = report.sections;
  const kernels = rows.map((row) => textOf(row[2])).filter((name) => name.startsWith("op"));
  const [, error, backend] = /^Raises (\w+):(?:.*from the '(\w+)' backend)?/.exec(textOf(verdicts[0])) ?? [];
  const mayAssert = notes.some((note) => textOf(note).includes("may surface as a failed internal assertion"));
  if (mayAssert && reached.at(-1) === "RuntimeError") return [...kernels, "RuntimeError"];
  return error ? [...kernels, backend ? `${error} ${backend}` : error] : kernels;
}

liveSuite("torch", `PyTorch's dispatcher, seed ${SEED}`, (python) => {
  let registry, observed, names, ops;
  const keysOf = (name) => `${name} with ${JSON.stringify(ops[names.indexOf(name)].kernels)}`;

  suiteSetup(async () => {
    const root = scratchFolder();
    const catalog = `${scratchFolder()}/catalog.json`;
    await takeSnapshot({ python, out: catalog });
    ops = randomOps((await openFolder(root, { catalog })).registry, OPS);
    const folder = writeFixture({ "ops.py": sourceOf(ops) });
    names = ops.map((_, index) => `op${index}`);
    observed = runPythonJson(python, OBSERVE, { ops: names, calls: CALLS }, folder);
    ({ registry } = await openFolder(folder, { catalog, configuration: "default" }));
  });

  test("dump gives the tables that PyTorch computes", () => {
    const dumped = new Map(
      torch.dump(registry, () => ({ file: null, line: null })).map(({ op, table }) => [op, table]),
    );
    assert.equal(dumped.size, OPS);
    for (const name of names) assert.deepEqual(dumped.get(`live::${name}`), observed[name].table, keysOf(name));
  });

  test("resolve names the kernels that a call reaches or its error, in each mode and with mixed devices", () => {
    for (const name of names) {
      for (const [index, call] of CALLS.entries()) {
        const reached = observed[name].calls[index];
        const report = torch.resolve(`live::${name}`, call, registry);
        assert.deepEqual(predicted(report, reached), reached, `${keysOf(name)}:\n${reportAsWords(report)}`);
      }
    }
  });

  test("what-if tables are PythonDispatcher's, and refuse what it refuses", () => {
    const lists = fc.sample(fc.array(fc.constantFrom(...DISPATCHER_KEYS), { maxLength: 5 }), {
      seed: SEED,
      numRuns: 300,
    });
    const script = `
import json, sys
from torch._python_dispatcher import PythonDispatcher

def lines(keys):
    dispatcher = PythonDispatcher()
    try:
        dispatcher.register(keys)
        text = dispatcher.registrations() + dispatcher.dispatchTable()
        return [" ".join(line.split()) for line in text.splitlines() if line and not line.startswith(("key ", "-"))]
    except RuntimeError:
        return None
    finally:
        dispatcher.ref.reset()

print(json.dumps([lines(keys) for keys in json.load(sys.stdin)]))`;
    runPythonJson(python, script, lists).forEach((lines, index) => {
      const print = () => reportAsWords(torch.whatIf(lists[index], undefined, registry)).split("\n");
      if (!lines) return assert.throws(print, /PythonDispatcher does not allow/);
      const expected = lines.map((line) => line.replace(/ (fallthrough )?registered at .*\[/, " ["));
      assert.deepEqual(
        print().filter((line) => line && !line.startsWith("No entry")),
        expected,
      );
    });
  });
});
