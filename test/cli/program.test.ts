import assert from "node:assert/strict";
import { CONFLICT, DEFINITIONS, EVERY_LANGUAGE, kernel } from "../lsp/samples";
import { commandIn } from "../support/command";

suite("the command", () => {
  const oplens = commandIn(EVERY_LANGUAGE);

  const MISTAKES = {
    "check nowhere": /nowhere/,
    "check --formt json": /--formt.*--format/,
    "check --format xml": /xml.*sarif/,
    "check -D 1x": /1x/,
    "check --configuration tpu": /tpu.*rocm/,
    "check --catalog ops.cpp": /ops\.cpp/,
    chek: /chek.*check/,
    table: /Name an op/,
    "table demo::scael": /Did you mean demo::scale\?/,
    "table demo::scale --rows CPU": /--keys/,
    "table --keys CPU XLA": /commas/,
    "table --keys CPU,CPU": /CPU/,
    "table --keys Math,DefaultBackend":
      /CompositeImplicitAutograd.*CompositeExplicitAutograd|CompositeExplicitAutograd.*CompositeImplicitAutograd/,
    "resolve demo::scale": /--device/,
    "resolve demo::scale --device gpu": /gpu/,
    "resolve demo::scale --opset x": /whole number/,
    "resolve Boost --device CPU --attr T": /NAME=VALUE/,
    "snapshot --python ./none --out c.json": /none/,
  };
  for (const [line, cause] of Object.entries(MISTAKES)) {
    test(`${line}: one line, and exit 2`, () => {
      const { stdout, stderr, status } = oplens(...line.split(" "));
      assert.deepEqual([stdout, status], ["", 2]);
      assert.match(stderr, /^oplens: (?!Internal).*\n$/);
      assert.match(stderr, cause);
    });
  }

  test("help lists every command", () => {
    const { stdout, status } = oplens("--help");
    const commands = ["check", "table", "resolve", "coverage", "dump", "header", "ops-list", "snapshot", "lsp"];
    assert.deepEqual([status, commands.filter((name) => !stdout.includes(`\n  ${name} `))], [0, []]);
  });

  test("table joins the frameworks of a family, and shows every overload", () => {
    const { stdout } = oplens("table", "demo::scale");
    assert.match(stdout, /scale_cpu \(ops\.cpp:6\).*scale_symbolic \(export\.py:4\).*\ndemo::scale\.out\(/s);
    assert.match(commandIn(CONFLICT)("table", "demo::scale").stdout, /~~slow~~ \(a\.cpp:2\)/);
  });

  test("a finding's consequence follows its excerpt, and JSON keeps the message whole", () => {
    const conflict = commandIn(CONFLICT);
    assert.match(conflict("check").stdout, /two CPU kernels\. \[torch\/overridden-kernel\]\n.*\n.*\^\n {6}= Either /);
    assert.match(JSON.parse(conflict("check", "--format", "json").stdout).findings[0].message, /kernels\. Either /);
  });

  test("table fits a screen, and --all gives the rest", () => {
    const brief = oplens("table", "aten::mm").stdout;
    assert.ok(brief.split("\n").length < 40, brief);
    assert.match(brief, /Other overloads: aten::mm\.dtype, /);
    assert.doesNotMatch(brief, /AutogradIPU/);
    assert.match(oplens("table", "aten::mm", "--all").stdout, /Registrations.*AutogradIPU.*\naten::mm\.out\n/s);
  });

  test("resolve takes modes and several devices, and gives its verdict first", () => {
    const flags = ["--device", "cuda", "--device", "cpu", "--autocast", "--inference-mode"];
    const [title, , , verdict] = oplens("resolve", "aten::mm", ...flags).stdout.split("\n");
    assert.equal(title, "aten::mm on cuda and cpu, under autocast and inference mode");
    assert.equal(verdict, "Runs mm_out_cuda at CUDA.");
  });

  test("a Python function's name suggests its op", () => {
    const meant = (name) => /Did you mean (\S+)\?/.exec(oplens("resolve", name, "--device", "cpu").stderr)?.[1];
    const names = ["torch.matmul", "torch.linalg.norm", "torch.nn.functional.gelu"];
    assert.deepEqual(names.map(meant), ["aten::matmul", "aten::linalg_norm", "aten::gelu"]);
  });

  test("table --keys prints a row a line, for the rows that are asked for", () => {
    assert.equal(
      oplens("table", "--keys", "CPU,Math", "--rows", "CPU,XLA,AutogradCPU").stdout,
      `Registered Kernels
CPU fn_CPU
CompositeImplicitAutograd[alias] fn_CompositeImplicitAutograd

Computed Dispatch Table
CPU fn_CPU [kernel]
XLA fn_CompositeImplicitAutograd [math kernel]
AutogradCPU [backend fallback]
`,
    );
  });

  test("resolve takes a device, attrs or an opset, and an exact name means one overload", () => {
    const { stdout } = oplens("resolve", "demo::scale", "--device", "cpu", "--requires-grad");
    assert.ok(stdout.includes("scale_cpu") && !stdout.includes("scale_out_cpu"));
    assert.match(
      oplens("resolve", "Boost", "--device", "/device:CPU:0", "--attr", "T=double").stdout,
      /BoostOp<double>/,
    );
    assert.match(oplens("resolve", "demo::scale", "--opset", "17").stdout, /scale_symbolic/);
  });

  test("dump has a field for each framework, and reads the default configuration unless told", () => {
    const cuda = commandIn({ "ops.cpp": `${DEFINITIONS}#ifdef USE_CUDA\n${kernel("gpu", "CUDA")}#endif\n` });
    const dump = JSON.parse(cuda("dump").stdout);
    assert.deepEqual(Object.keys(dump).sort(), ["onnx", "tensorflow", "torch", "version", "xla"]);
    assert.deepEqual(dump.torch[0].registrations, []);
    const [{ key, file, line }] = JSON.parse(cuda("dump", "--configuration", "cuda").stdout).torch[0].registrations;
    assert.deepEqual([key, file, line], ["CUDA", "ops.cpp", 6]);
  });

  test("coverage says the same in each format", () => {
    const coverage = (format) => oplens("coverage", "ops.cpp", "boost.cc", "--format", format).stdout;
    assert.match(coverage("text"), /^demo::scale +native +raises/m);
    assert.match(coverage("markdown"), /^\| Boost \| native \(float double\) \| raises/m);
    assert.match(coverage("csv"), /^torch,demo::scale,own,none,\w+,,native,raises,/m);
    const { torch, tensorflow } = JSON.parse(coverage("json"));
    assert.deepEqual(torch.totals[0].backends.CPU, {
      own: 2,
      inherited: 0,
      none: 0,
      unknown: 0,
      how: { native: 2, decomposes: 0, "falls-back": 0, raises: 0, unknown: 0 },
    });
    assert.deepEqual([tensorflow.ops[0].file, tensorflow.ops[0].cells.CPU.line], ["boost.cc", 4]);
  });
});
