import assert from "node:assert/strict";
import { commandIn } from "../../support/command";

const PROJECT = `
  //- csrc/ops.cpp
  TORCH_LIBRARY(demo, m) {
    m.def("scale(Tensor x) -> Tensor");
    m.def("inner(Tensor x) -> Tensor");
    m.def("fill(Tensor(a!) x) -> ()");
  }
  TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("scale", f); m.impl("inner", f); m.impl("fill", f); }
  //- pk/ops.py
  import torch
  torch.library.register_fake("demo::inner", lambda x: torch.empty_like(x))
  class Inner(torch.autograd.Function):
      @staticmethod
      def forward(ctx, x):
          return torch.ops.demo.inner(x)
  //- tests/test_ops.py
  import torch
  torch.ops.demo.inner(x)
  torch.library.define("tests::only", "(Tensor x) -> Tensor")
  //- lab.cc
  REGISTER_OP("Lab").Input("x: float").Output("y: float");
`;

const statesIn = ({ stdout }) =>
  JSON.parse(stdout).ops.map(({ op, ...rest }) =>
    [op, ...Object.entries(rest).flatMap(([need, { state }]) => (state ? `${need}:${state}` : []))].join(" "),
  );

suite("oplens readiness", () => {
  test("JSON has each op that the files define, with its place and a state for each need", () => {
    const run = commandIn(PROJECT)("readiness", "--format", "json");
    assert.deepEqual(statesIn(run), [
      "demo::fill compile:ok backward:not-needed autocast:unknown vmap:fails onnx:fails",
      "demo::inner compile:ok backward:not-needed autocast:unknown vmap:ok onnx:fails",
      "demo::scale compile:fails backward:unsafe autocast:unknown vmap:ok onnx:fails",
      "Lab compile:fails backward:fails shapes:fails",
    ]);
    const { file, line, compile } = JSON.parse(run.stdout).ops[2];
    assert.deepEqual([run.status, file, line], [0, "csrc/ops.cpp", 2]);
    assert.match(compile.reason, /no fake/);
  });

  test("the text starts with the summary, and gives each reason once", () => {
    const { stdout } = commandIn(PROJECT)("readiness");
    assert.match(stdout, /^PyTorch, 3 ops +ok +fails +unsafe +unknown +not-needed\ncompile +2 +1 +0 +0 +0\n/);
    assert.match(stdout, /onnx fails: .*\n {2}demo::inner\n {2}demo::scale\n/);
    assert.match(commandIn(PROJECT)("readiness", "--format", "markdown").stdout, /^## PyTorch, 3 ops\n/);
  });

  test("a folder's ops are judged with what the rest of the project registers", () => {
    assert.match(statesIn(commandIn(PROJECT)("readiness", "csrc", "--format", "json"))[1], /^demo::inner compile:ok/);
  });

  test("a lack is unknown while a registration is unread", () => {
    const unread = `${PROJECT}\n  //- more.py\n  import torch\n  torch.library.register_fake(f"demo::{name()}", f)`;
    assert.match(statesIn(commandIn(unread)("readiness", "--format", "json"))[2], /compile:unknown backward:unknown/);
  });
});
