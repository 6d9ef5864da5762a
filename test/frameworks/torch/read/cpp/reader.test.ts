import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { definitions, fallbacks, kernels } from "../../../../../server/src/frameworks/torch/model/facts";
import { checkFindings, openFixture } from "../../../../support/fixture";
import { fuzzRuns } from "../../../../support/fuzz";

async function read(source, others = {}) {
  const { registry, workspace } = await openFixture({ "ops.cpp": source, ...others }, { catalog: "none" });
  const all = (topic) => registry.keys(topic).flatMap((key) => registry.get(topic, key));
  return {
    schemas: all(definitions).map((each) => each.schema ?? each.op),
    kernels: [...all(kernels), ...all(fallbacks)].map((each) => `${each.op ?? "_"} ${each.key} ${each.kernel}`),
    unread: workspace.unread().map((each) => each.reason),
  };
}

suite("reading PyTorch's C++", () => {
  test("takes a key from the block or from the call", async () => {
    const found = await read(`
      constexpr auto kKey = c10::DispatchKey::XPU;
      TORCH_LIBRARY_IMPL(a, CatchAll, lib) {
        lib.impl("f", plain);
        lib.impl("f", torch::kCUDA, &ns::on_cuda).impl("f", torch::dispatch(kKey, TORCH_FN(on_xpu)));
        auto held = torch::dispatch(c10::kAutograd, backward);
        lib.impl("f", std::move(held));
      }
      TORCH_LIBRARY_IMPL(_, Autocast, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&cast>()); }
      TORCH_LIBRARY_IMPL(b, Tracer, m) { m.impl(TORCH_SELECTIVE_NAME("b::g"), torch::CppFunction::makeFallthrough()); }`);
    assert.deepEqual(found.kernels, [
      "a::f CompositeImplicitAutograd plain",
      "a::f CUDA ns::on_cuda",
      "a::f XPU on_xpu",
      "a::f Autograd backward",
      "b::g Tracer fallthrough",
      "_ AutocastCUDA cast",
    ]);
  });

  test("the arms of a conditional expression are alternatives", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(a, m) { m.def("f(Tensor x) -> Tensor"); }
    TORCH_LIBRARY_IMPL(a, CPU, m) {
      wide() ? m.impl("f", avx512) : (narrow() ? m.impl("f", avx2) : m.impl("f", plain));
    }
    TORCH_LIBRARY_IMPL(a, CUDA, m) {
      m.impl("f", fast() ? one : two);
      m.impl("f", three);
    //^^^ warning torch/overridden-kernel
    }`));

  test("tells tags from a kernel", async () => {
    const found = await read(`
      const std::vector<at::Tag> compliant = {at::Tag::pt2_compliant_tag};
      at::Tensor add_tag(const at::Tensor& x);
      TORCH_LIBRARY(a, m) {
        m.def("f() -> ()", {at::Tag::pointwise});
        m.def(torch::schema("g() -> ()", c10::AliasAnalysisKind::FROM_SCHEMA), compliant);
        m.def("h(Tensor x) -> Tensor", add_tag);
      }`);
    assert.deepEqual(found.kernels, ["a::h CompositeImplicitAutograd add_tag"]);
    assert.equal(found.schemas.length, 3);
  });

  test("infers a schema from the kernel, where its types are known", async () => {
    const found = await read(`
      std::tuple<at::Tensor, double> f(const at::Tensor& x, std::optional<int64_t> n, at::IntArrayRef sizes);
      TORCH_LIBRARY(a, m) { m.def("f", &f); m.def("g", &elsewhere); }`);
    assert.deepEqual(found.schemas, ["a::f(Tensor _0, int? _1, int[] _2) -> (Tensor _0, float _1)", "a::g"]);
  });

  test("leaves pybind's and a custom class's methods alone", async () => {
    const found = await read(`
      PYBIND11_MODULE(a, m) { m.def("f", &f); }
      TORCH_LIBRARY(a, m) { m.class_<Queue>("Queue").def(torch::init<>()).def("pop", &Queue::pop); }`);
    assert.deepEqual(found, { schemas: [], kernels: [], unread: [] });
  });

  test("knows autocast's macros without their header", async () => {
    const found = await read(`
      #define KERNEL_MINE(...) KERNEL(c10::DeviceType::XLA, __VA_ARGS__)
      TORCH_LIBRARY_IMPL(aten, AutocastXLA, m) {
        KERNEL_MINE(mm, lower_precision_fp)
        KERNEL_PRIVATEUSEONE(pow, Scalar, fp32)
        KERNEL_DIFFERENT_REDISPATCH_SIGNATURE_CPU(ADD_NS(norm), "norm.Scalar", Tensor(A, B), Tensor(A, B, C), fp32_append_dtype)
      }`);
    assert.deepEqual(found.kernels, [
      "aten::mm AutocastXLA autocast<lower_precision_fp>",
      "aten::norm.Scalar AutocastXLA autocast<fp32_append_dtype>",
      "aten::pow.Scalar AutocastXLA autocast<fp32>",
    ]);
  });

  test("reads c10's RegisterOperators, and not TorchScript's", async () => {
    const found = await read(`
      at::Tensor f(at::Tensor x);
      static auto one = torch::RegisterOperators("a::f", &f)
          .op("a::g(Tensor x) -> Tensor", torch::RegisterOperators::options().kernel<decltype(f), &f>(DispatchKey::CPU));
      static c10::RegisterOperators two("a::h() -> ()", [] {});
      static auto three = RegisterOperators().op(RegisterOperators::options().schema("a::i() -> ()").catchAllKernel<Functor>());
      RegisterOperators jit({Operator("prim::f(int x) -> int", run, aliasAnalysisFromSchema())});`);
    assert.deepEqual(found, {
      schemas: ["a::f(Tensor _0) -> Tensor _0", "a::g(Tensor x) -> Tensor", "a::h() -> ()", "a::i() -> ()"],
      kernels: [
        "a::f CompositeImplicitAutograd f",
        "a::g CPU f",
        "a::h CompositeImplicitAutograd lambda",
        "a::i CompositeImplicitAutograd Functor",
      ],
      unread: [],
    });
  });

  test("follows a library held in a variable, or passed to a function of the same file", async () => {
    const found = await read(`
      static void add_kernels(int flags, torch::Library& lib) { lib.impl("f", f); }
      TORCH_LIBRARY_IMPL(a, CPU, m) { add_kernels(0, m); }
      void start() { static auto m = MAKE_TORCH_LIBRARY_IMPL(_, Lazy); m.fallback(eager); }
      void plug() { static torch::Library m(torch::Library::IMPL, "a", c10::DispatchKey::XLA, __FILE__, __LINE__); m.impl("f", g); }`);
    assert.deepEqual(found.kernels, ["a::f CPU f", "a::f XLA g", "_ Lazy eager"]);
    assert.deepEqual(found.unread, []);
  });

  for (const [statement, reason] of [
    ["for (auto name : names) m.impl(name, f);", /`name` is not known/],
    [`m.impl("f", pick_key(), f);`, /key `pick_key\(\)`/],
    ["add_kernels(m);", /passed to code/],
    [`m.impl("step_{{ optimizer }}", f);`, /fills in this name/],
    [`ON_CPU("f", f);`, /macro `ON_CPU`/],
    [`\n#include "generated.inc"\n`, /generated.inc/],
  ] as const) {
    test(`lists ${statement.trim()} as unread`, async () => {
      const found = await read(`TORCH_LIBRARY_IMPL(a, CPU, m) { ${statement} }`);
      assert.match(found.unread.join(), reason);
      assert.deepEqual(found.kernels, []);
    });
  }

  test("takes the literal names of a template, and finds no fault in it", async () => {
    const { registry, workspace } = await openFixture({
      "ops.cpp": `TORCH_LIBRARY_FRAGMENT(a, m) {
        {% for name in names %}
        m.def("split_{{ name }}(Tensor x) -> Tensor");
        {% endfor %}
        m.def("f({{ arguments }}) -> Tensor");
      }`,
    });
    assert.deepEqual(registry.keys(definitions), ["a::f"]);
    assert.deepEqual(workspace.findings(), []);
  });

  test("reads on after a half-typed statement or block", async () => {
    const found = await read(`
      TORCH_LIBRARY_IMPL(a, CPU, m) { m.impl("f", ; m.impl("g", g);
      TORCH_LIBRARY_IMPL(a, CUDA, m) { m.impl("g", h); }`);
    assert.deepEqual(found.kernels, ["a::g CPU g", "a::g CUDA h"]);
  });

  test("no prefix or mutation of a valid file throws, in reading, judging or fixing", async () => {
    const valid = ["ops.h", "ops.cpp"].map((name) => readFileSync(`examples/pytorch/csrc/${name}`, "utf8")).join("");
    const noise = fc.constantFrom(
      ...'(){}<>,;."&m',
      "::",
      "torch::Library ",
      "RegisterOperators(",
      "atenDeviceToBackendDevice(",
    );
    const mutations = fc.sample(fc.tuple(fc.nat(valid.length), fc.nat(6), noise), { seed: 1, numRuns: fuzzRuns(150) });
    for (const [at, cut, added] of mutations) {
      const { workspace } = await openFixture(
        { "a.cpp": valid.slice(0, at), "b.cpp": valid.slice(0, at) + added + valid.slice(at + cut) },
        { catalog: "none" },
      );
      for (const finding of workspace.findings()) assert.ok(Array.isArray(finding.fixes?.() ?? []));
    }
  });
});
