import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";

const CODE = "torch/undeclared-mutation";

const source = (body: string, [cppType, type] = ["at::Tensor", "Tensor"]) => `
void fill(float* to, int n); void sum(const float* from); template <class T> __global__ void launch(int n, T* to);
void f(${cppType} x, const at::Tensor& y) {\n${body}\n}
TORCH_LIBRARY(demo, m) { m.def("f(${type} x, Tensor y) -> ()"); m.impl("f", c10::kCPU, f); }`;

async function severities(body: string, types?: [string, string]) {
  const { workspace } = await openFixture({ "ops.cpp": source(body, types) });
  return workspace.findings().map(({ severity, code }) => (code === CODE ? severity : code));
}

suite(`${CODE} in C++`, () => {
  for (const body of [
    "x.add_(y); x.mul_(2);",
    "auto z = y * x; if (a && x.dim()) { x.narrow(0, 0, 1).view({-1}).zero_(); }",
    "x[0] = 1;",
    "x += y;",
    "x.select(0, 1) = y;",
    "at::add_out(x, y, y);",
    "torch::add_outf(y, y, 1, x);",
    "at::relu_(x);",
    "const_cast<at::Tensor&>(x).copy_(y);",
    "x.mutable_data_ptr<float>()[0] = 1;",
    "float* p = static_cast<float*>(x.mutable_data_ptr()); Run(); {} for (;;) *p++ = 0;",
    "AT_DISPATCH(x.scalar_type(), [&] { auto p = x.template mutable_data_ptr<T>(); p[0] += 1; });",
    "fill(x.mutable_data_ptr<float>(), 1);",
    "launch<float><<<1, size(x)>>>(1, (float*)x.mutable_data_ptr());",
    "std::memset(x.mutable_data_ptr(), 0, 4);",
  ])
    test(`finds ${body}`, async () => assert.deepEqual(await severities(body), ["warning"]));

  for (const body of [
    "x = x.clone(); x.add_(y);",
    "std::tie(x, n) = Pad(x); x.add_(y);",
    "{ at::Tensor x(y.clone()); x.add_(y); }",
    "for (auto& x : parts) x.add_(y);",
    "Each([](at::Tensor& x) { x.add_(1); });",
    "auto [x, n] = Split(); x.zero_();",
    "x.clone().add_(y); x.contiguous().add_(y); x.index({y}).zero_(); Copy(x).add_(y); (x + y).relu_();",
    "state.x.add_(y); out.copy_(x); out[0] = x[0]; at::add_out(out, x, y); at::native::add_out(x, y, out);",
    "x.requires_grad_(false); x.unsqueeze_(0); x.squeeze_(0); x.view({-1}).resize_({0}); // x.zero_();",
    "sum(x.mutable_data_ptr<float>()); float* p = x.mutable_data_ptr<float>(); out[0] = p[0] * *p;",
    "float* p = x.mutable_data_ptr<float>(); p = scratch; p[0] = 1;",
    "#ifdef DEBUG\nx.zero_();\n#endif",
  ])
    test(`is silent on ${JSON.stringify(body)}`, async () => assert.deepEqual(await severities(body), []));

  test("a pointer that goes where it is not followed gives a hint", async () =>
    assert.deepEqual(await severities("Elsewhere(x.mutable_data_ptr<float>());"), ["hint"]));

  test("lists and optional tensors are written to through their items", async () => {
    const list: [string, string] = ["std::vector<at::Tensor>", "Tensor[]"];
    assert.deepEqual(await severities("x[0] = y;", list), []);
    assert.deepEqual(await severities("x[0].zero_();", list), ["warning"]);
    for (const body of ["x->zero_();", "(*x).zero_();", "x.value().zero_();"])
      assert.deepEqual(await severities(body, ["std::optional<at::Tensor>", "Tensor?"]), ["warning"]);
  });

  test("an inferred schema marks nothing, and PyTorch's own are left alone", () =>
    checkFindings(`
      //- ops.h
      #pragma once
      void clear(at::Tensor& x);
      //- ops.cpp
      #include "ops.h"
      void clear(at::Tensor& target) { target.zero_(); }
      //- bindings.cpp
      #include "ops.h"
      TORCH_LIBRARY(demo, m) {
        m.def("marked(Tensor(a!) x) -> ()", clear);
        m.def("inferred", clear);
      //^^^^^ warning ${CODE}
        m.def("read", [](at::Tensor& x) { return x.sum(); });
        m.def("lambda(Tensor x) -> Tensor", [](at::Tensor x) { return x.relu_(); });
        //                                                            ^^^^^^^ hint ${CODE}
      }
      at::Tensor copy(const at::Tensor& self, const at::Tensor& dst, bool non_blocking) { return dst.copy_(self); }
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("_copy_from", copy); }
    `));

  test("marks the argument with a set of its own", async () => {
    const changed = await applyFix({ "ops.cpp": source("y.zero_();", ["at::Tensor&", "Tensor(a!)"]) }, CODE);
    assert.match(changed["ops.cpp"], /f\(Tensor\(a!\) x, Tensor\(b!\) y\)/);
  });
});
