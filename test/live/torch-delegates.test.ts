import assert from "node:assert/strict";
import { torch } from "../../server/src/frameworks/torch";
import { textOf } from "../frameworks/torch/reports";
import { openFixtureOnDisk } from "../support/fixture";
import { liveSuite, runPythonJson } from "./support";

/** A backend that can allocate, and has two out variants and one functional kernel. Each of those stops the call. */
const BACKEND = `import torch
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend()
lib = torch.library.Library("aten", "IMPL")

def empty(size, *rest, **options): return torch._C._acc.create_empty_tensor(size, torch.float32)
def sin_out(x, *, out): raise LookupError("sin_out")
def cos_out(x, *, out): raise LookupError("cos_out")
def cos(x): raise LookupError("cos")

lib.impl("empty.memory_format", empty, "PrivateUse1")
lib.impl("empty_strided", empty, "PrivateUse1")
lib.impl("sin.out", sin_out, "PrivateUse1")
lib.impl("cos.out", cos_out, "PrivateUse1")
lib.impl("cos", cos, "PrivateUse1")
`;

const CALL = `
import json, re, sys, torch, backend

def outcome(name):
    try:
        getattr(torch.ops.aten, name).default(backend.empty([2]))
    except LookupError as error:
        return str(error)
    except NotImplementedError as error:
        return re.search(r"Could not run '[^']+'", str(error))[0]

print(json.dumps([outcome(name) for name in json.load(sys.stdin)]))`;

liveSuite("torch", "structured ops on a backend", (python) => {
  test("resolve follows a call to the delegate's kernel, or to its lack", async () => {
    const names = ["sin", "sin_", "cos", "cos_", "tan"];
    const { registry, root } = await openFixtureOnDisk({ "backend.py": BACKEND });
    const predicted = names.map((name) => {
      const verdict = textOf(
        torch.resolve(`aten::${name}`, { device: "privateuseone" }, registry).sections[0].notes[0],
      );
      return /(?<=^Runs )\w+|Could not run '[^']+'/.exec(verdict)?.[0];
    });
    assert.deepEqual(predicted, runPythonJson(python, CALL, names, root));
  });
});
