import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { measureInTurns, oplens } from "./measure.mjs";

// TensorFlow 2.6 has about 1,750 ops and 14,000 kernels in 875 files.
const FILES = 875;
const OPS_PER_FILE = 2;
const TYPES = ["float", "double", "int32", "int64", "int8", "int16", "uint8", "bool"];

export const scaleBenchmarks = [
  growth("scale", "ten times TensorFlow's registrations, against one time", (folder, times) => {
    for (let file = 0; file < FILES * times; file++) write(folder, `part${file % 50}/ops${file}.cc`, opsFile(file));
  }),
  growth("crowded", "one op with 10,000 kernels, against 1,000", (folder, times) => {
    const kernels = Array.from({ length: 1000 * times }, (_, number) => number);
    const builder = (number) => `Name("Crowded").Device(DEVICE_CPU).AttrConstraint<int64>("n", ${number})`;
    const tensorflow = kernels.map((number) => `REGISTER_KERNEL_BUILDER(${builder(number)}, Op${number});\n`);
    write(folder, "tensorflow.cc", `REGISTER_OP("Crowded").Attr("n: int");\n${tensorflow.join("")}`);
    const torch = kernels.map((number) => `  m.impl("crowded", torch::kCPU, kernel${number});\n`);
    write(
      folder,
      "torch.cpp",
      `TORCH_LIBRARY(demo, m) {\n  m.def("crowded(Tensor x) -> Tensor");\n${torch.join("")}}\n`,
    );
  }),
  growth("modules", "2,000 folders with Python modules of one name, against 200", (folder, times) => {
    for (let at = 0; at < 200 * times; at++) {
      write(folder, `p${at}/utils.py`, `NAME = "n${at}::f"\n`);
      write(folder, `p${at}/main.py`, `import torch\nfrom utils import NAME\ntorch.library.define(NAME, "() -> ()")\n`);
    }
  }),
  growth("headers", "2,000 folders with headers of one name, against 200", (folder, times) => {
    for (let at = 0; at < 200 * times; at++) {
      write(folder, `p${at}/inc/common.h`, `#define NS n${at}\n`);
      write(folder, `p${at}/src/ops.cpp`, `#include "inc/common.h"\nTORCH_LIBRARY(NS, m) { m.def("f() -> ()"); }\n`);
    }
  }),
  growth("package", "a package of 2,000 modules that import one another, against 200", (folder, times) => {
    const imports = Array.from({ length: 200 * times }, (_, at) => `from . import m${at}\n`);
    write(folder, "pk/__init__.py", imports.join(""));
    for (const at of imports.keys())
      write(
        folder,
        `pk/m${at}.py`,
        `import torch\n${imports[at - 1] ?? ""}torch.library.define("pk::f${at}", "() -> ()")\n`,
      );
  }),
];

function growth(name, title, generate) {
  return {
    name,
    title,
    async run(scratch) {
      const folders = [1, 10].map((times) => {
        const folder = path.join(scratch, `${times}x`);
        generate(folder, times);
        return folder;
      });
      // From a folder above both trees, each would be read with the other as the rest of its project.
      const cwd = path.join(scratch, "elsewhere");
      mkdirSync(cwd);
      const commands = folders.map((folder) => oplens("check", folder));
      const [one, ten] = await measureInTurns(commands, { cwd, rounds: 3 });
      return {
        runs: { "1×": one, "10×": ten },
        ratios: [
          { title: "time", value: ten.seconds / one.seconds, atMost: 11 },
          { title: "memory", value: ten.peakBytes / one.peakBytes, atMost: 11 },
        ],
      };
    },
  };
}

function opsFile(file) {
  const op = (name) => `
REGISTER_OP("${name}").Input("x: T").Output("y: T").Attr("T: {${TYPES.join(", ")}}");
#define REGISTER(T) REGISTER_KERNEL_BUILDER(Name("${name}").Device(DEVICE_CPU).TypeConstraint<T>("T"), ${name}Op<T>);
${TYPES.map((type) => `TF_CALL_${type}(REGISTER);`).join("\n")}
#undef REGISTER
`;
  return Array.from({ length: OPS_PER_FILE }, (_, number) => op(`Made${file}x${number}`)).join("");
}

function write(folder, name, text) {
  mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  writeFileSync(path.join(folder, name), text);
}
