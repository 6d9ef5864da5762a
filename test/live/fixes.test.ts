// Applies each edit that is offered on the cases and the examples, and hands the result to the real framework.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { offeredFixes } from "../../server/src/workspace/queries/edits/fixes";
import { applyEdits, openFolder, scratchFolder } from "../support/fixture";
import { liveSuite, runPythonJson } from "./support";
import { tensorflowFlags } from "./tensorflow-support";

const CASES = path.join(__dirname, "../cases");
const EXAMPLES = path.join(__dirname, "../../examples");

const TORCH_FLAGS = `
import json, sys, torch
from torch.utils import cpp_extension as extension
print(json.dumps({
    "compile": ["-std=c++20", f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
                *("-isystem" + path for path in [*extension.include_paths(), sys.prefix + "/include"]),
                "-isystem" + __import__("sysconfig").get_paths()["include"]],
    "link": [*("-L" + path for path in extension.library_paths()), "-lc10", "-ltorch_cpu"]}))`;

/** TensorFlow must import each graph, and read each list and have a kernel for its ops. */
const USE_GRAPHS_AND_LISTS = `
import glob
from google.protobuf import text_format
from tensorflow.python.framework import kernels
from tensorflow.python.tools import selective_registration_header_lib as tool
for file in glob.glob("**/*.pbtxt", recursive=True):
    graph = text_format.Parse(open(file).read(), tensorflow.compat.v1.GraphDef())
    with tensorflow.Graph().as_default():
        tensorflow.import_graph_def(graph)
for file in glob.glob("**/*ops_list*", recursive=True):
    for op, _ in tool.get_ops_and_kernels("ops_list", [file], ""):
        assert kernels.get_registered_kernels_for_op(op).kernel, op`;

const FRAMEWORKS = {
  torch: {
    cases: ["torch", "onnx"],
    examples: ["pytorch", "onnx"],
    flags: (python) => runPythonJson(python, TORCH_FLAGS),
    load: "import torch; load = torch.ops.load_library",
    afterLoad: "",
  },
  tensorflow: {
    cases: ["tensorflow", "xla", "ops-list"],
    examples: ["tensorflow"],
    flags: tensorflowFlags,
    load: "import tensorflow; load = tensorflow.load_op_library",
    afterLoad: USE_GRAPHS_AND_LISTS,
  },
} as const;

const IMPORT = `
import importlib, sys
library, *modules = sys.argv[1:]
sys.path.insert(0, ".")
if library: load(library)
for module in modules: importlib.import_module(module)`;

const filesIn = (root, pattern) =>
  readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((name) => pattern.test(name))
    .sort();
/** Where a package loads its own library, that is the place to build it. */
function libraryIn(root) {
  const loader = filesIn(root, /__init__\.py$/).find((file) =>
    readFileSync(path.join(root, file), "utf8").includes('with_name("_C.so")'),
  );
  return path.join(root, path.dirname(loader ?? "."), "_C.so");
}
const offers = (workspace) =>
  workspace
    .findings()
    .flatMap((finding) =>
      offeredFixes(workspace, finding).flatMap((fix) => (fix.edits.length > 0 ? [{ finding, fix }] : [])),
    );

for (const [name, framework] of Object.entries(FRAMEWORKS)) {
  liveSuite(name as keyof typeof FRAMEWORKS, `offered fixes in ${name}`, (python) => {
    const objects = scratchFolder();
    let flags;

    /** Most sources are the same after every fix, so each text is compiled once. */
    function objectOf(root, source, args) {
      const texts = [source, ...filesIn(root, /\.(h|inc)$/)].map((file) => readFileSync(path.join(root, file), "utf8"));
      const object = `${objects}/${createHash("sha1")
        .update(JSON.stringify([args, texts]))
        .digest("hex")}.o`;
      const command = [...(flags ??= framework.flags(python)).compile, "-w", "-fPIC", "-I.", ...args, "-c", source];
      if (!existsSync(object)) execFileSync("g++", [...command, "-o", object], { cwd: root, stdio: "pipe" });
      return object;
    }

    /** Throws for code that does not compile. Gives why it does not load, if it does not. */
    function buildAndLoad(root, args) {
      const sources = filesIn(root, /\.(cc|cpp)$/);
      const isIncluded = (source) =>
        sources.some((other) => readFileSync(path.join(root, other), "utf8").includes(`${path.basename(source)}"`));
      const built = sources.filter((source) => !isIncluded(source)).map((source) => objectOf(root, source, args));
      const library = built.length > 0 ? libraryIn(root) : "";
      if (library) execFileSync("g++", ["-shared", ...built, "-o", library, ...flags.link], { stdio: "pipe" });
      const scripts = filesIn(root, /(?<!setup)\.py$/);
      if (scripts.length > 0) execFileSync(python, ["-m", "py_compile", ...scripts], { cwd: root, stdio: "pipe" });
      const modules = scripts.map((file) => file.replace(/(\/__init__)?\.py$/, "").replaceAll("/", "."));
      const run = spawnSync(python, ["-c", framework.load + IMPORT + framework.afterLoad, library, ...modules], {
        cwd: root,
        encoding: "utf8",
      });
      return run.status === 0 ? undefined : run.stderr.trim().split("\n").slice(-3).join("\n");
    }

    const cases = framework.cases.flatMap((kind) =>
      readdirSync(path.join(CASES, kind)).map((each) => path.join(CASES, kind, each)),
    );
    const projects = [
      ...cases
        .filter((folder) => existsSync(`${folder}/broken`))
        .map((folder) => ({
          folder: `${folder}/broken`,
          control: `${folder}/fixed`,
          args: JSON.parse(readFileSync(`${folder}/expect.json`, "utf8")).args ?? [],
        })),
      ...framework.examples.map((example) => ({ folder: path.join(EXAMPLES, example), control: undefined, args: [] })),
    ];

    for (const { folder, control, args } of projects) {
      test(path.relative(path.join(__dirname, "../.."), folder), async function () {
        const copyOf = (source) => {
          const root = scratchFolder();
          cpSync(source, root, { recursive: true });
          return root;
        };
        const valuesOf = (flag) => args.filter((_, index) => args[index - 1] === flag);
        const open = async () => {
          const root = copyOf(folder);
          const options = { defines: valuesOf("-D"), undefines: valuesOf("-U"), includePaths: valuesOf("-I") };
          return { root, workspace: await openFolder(root, options) };
        };
        const count = offers((await open()).workspace).length;
        if (count === 0) this.skip();
        for (let index = 0; index < count; index++) {
          const { root, workspace } = await open();
          const { fix } = offers(workspace)[index];
          await applyEdits(workspace, root, fix.edits);
          // The other faults would stop the load too, so each gets its own first fix.
          const stopsLoad = ({ severity, code }) => severity === "error" || code === "ops-list/unknown-op";
          const nextError = () => offers(workspace).find(({ finding }) => stopsLoad(finding));
          for (let left = count; left > 0 && nextError(); left--)
            await applyEdits(workspace, root, nextError().fix.edits);
          const failure = buildAndLoad(root, args);
          const hasError = workspace.findings().some(({ severity }) => severity === "error");
          // A case whose own `fixed/` does not load this way, for want of a device or a package, is only compiled.
          if (failure === undefined) continue;
          if (!hasError && !(control && buildAndLoad(copyOf(control), args)))
            assert.fail(`after "${fix.title}": ${failure}`);
          const why = hasError ? "an error remains" : "the case's own fixed form does not load here";
          this.test.title += `; "${fix.title}" is only compiled, since ${why}`;
        }
      });
    }
  });
}
