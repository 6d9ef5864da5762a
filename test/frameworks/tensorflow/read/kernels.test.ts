import assert from "node:assert/strict";
import fc from "fast-check";
import { openFixture } from "../../../support/fixture";
import { cc, kernel, read, SCALE } from "../support";
import { fuzzRuns } from "../../../support/fuzz";

const WRAPPER = `#define CPU(T) ${kernel('.TypeConstraint<T>("T")', "ScaleOp<Device, T>")}`;
const typesOf = ({ kernels }) => kernels.map(({ constraints }) => constraints.T.join());

suite("reading TensorFlow kernels", () => {
  test("every builder call is read, through constants in a header", async () => {
    const { kernels } = await read(`
      //- names.h
      struct Names { static constexpr const char* const kOp = "Scale"; };
      constexpr std::array<DataType, 2> kTypes = {{DT_HALF, DT_BOOL}};
      //- a.cc
      #include "names.h"
      REGISTER_SYSTEM_KERNEL_BUILDER(Name(Names::kOp).Device("NPU").TypeConstraint("T", kTypes).HostMemory("x")
          .AttrConstraint<int64>("n", {1, 2}).AttrConstraint("on", true).AttrConstraint("mode", "a").Label("l").Priority(-3),
          ScaleOp<A, B<1, 2>>);`);
    assert.deepEqual(kernels, [
      {
        op: "Scale",
        device: "NPU",
        constraints: { T: ["DT_HALF", "DT_BOOL"], n: [1, 2], on: [true], mode: ["a"] },
        hostMemory: ["x"],
        label: "l",
        priority: -3,
        class: "ScaleOp<A, B<1, 2>>",
      },
    ]);
  });

  test("a type is known by any of its spellings", async () => {
    const spellings = {
      "unsigned long long": "DT_UINT64",
      "std::complex<double>": "DT_COMPLEX128",
      "std::int8_t": "DT_INT8",
      Index: "DT_INT32",
      "EnumToDataType<DT_HALF>::Type": "DT_HALF",
      "::tensorflow::tstring": "DT_STRING",
    };
    const uses = Object.keys(spellings).map((type) => `CPU(${type});`);
    const result = await read({ "a.cc": ["typedef int Small; using Index = Small;", WRAPPER, ...uses].join("\n") });
    assert.deepEqual(typesOf(result), Object.values(spellings));
  });

  test("helper macros need no headers, and give the class as the compiler would", async () => {
    const { kernels } = await read({
      "a.cc": `${WRAPPER}\nTF_CALL_int64(CPU);\nREGISTER2(UnaryOp, GPU, "Scale", functor::abs, float, Eigen::half);`,
    });
    assert.deepEqual(
      kernels.map((each) => `${each.device} ${each.class}`),
      [
        "CPU ScaleOp<Device, ::int64_t>",
        "GPU UnaryOp<GPUDevice, functor::abs<float>>",
        "GPU UnaryOp<GPUDevice, functor::abs<Eigen::half>>",
      ],
    );
  });

  test("a mobile build has fewer types, and the workspace's own family wins", async () => {
    const uses = `${WRAPPER}\nTF_CALL_POD_TYPES(CPU);`;
    assert.deepEqual(typesOf(await read({ "a.cc": uses }, { defines: ["IS_MOBILE_PLATFORM"] })), [
      "DT_INT32",
      "DT_FLOAT",
      "DT_BOOL",
    ]);
    assert.deepEqual(typesOf(await read({ "a.cc": `#define TF_CALL_POD_TYPES(m) TF_CALL_half(m)\n${uses}` })), [
      "DT_HALF",
    ]);
  });

  test("what cannot be evaluated is unread, and makes no kernel", async () => {
    const { kernels, unread } = await read(
      cc(`
      ${WRAPPER}
      CPU(Mystery);
      TF_CALL_NEWER_TYPES(CPU);
      ${kernel(".Label(Pick(1))")}
      ${kernel(".ON_HOST(x)")}`),
    );
    assert.deepEqual(kernels, []);
    assert.deepEqual(
      unread.map((reason) => /`(\w+)/.exec(reason)[1]),
      ["Mystery", "TF_CALL_NEWER_TYPES", "Pick", "ON_HOST"],
    );
  });

  test("no prefix of a file makes reading or judging fail", async () => {
    const text = `${SCALE}\n${WRAPPER}\nTF_CALL_half(CPU);\nREGISTER_XLA_OP(Name("Scale").Device({"A", "B"}).TypeConstraint("T", kFloatTypes), X);\n`;
    const { workspace, file } = await openFixture({ "a.cc": text });
    const property = fc.asyncProperty(fc.nat(text.length), fc.constantFrom(1, 5, Infinity), async (at, cut) => {
      workspace.setText(file("a.cc"), text.slice(0, at) + text.slice(at + cut));
      await workspace.refresh();
      return workspace
        .findings()
        .every(({ code, fixes }) => (fixes?.() ?? []).every(({ title }) => title) && code !== "workspace/limit");
    });
    await fc.assert(property, { seed: 1, numRuns: fuzzRuns(300) });
  });

  test("a namespace's alias, size_t and a DataTypeVector give their types", async () => {
    const calls =
      '.TypeConstraint<tf::int32>("A").TypeConstraint<std::size_t>("B").TypeConstraint("C", DataTypeVector({DT_BOOL}))';
    const { kernels } = await read({ "a.cc": `namespace tf = tensorflow;\n${kernel(calls)}` });
    assert.deepEqual(kernels[0].constraints, { A: ["DT_INT32"], B: ["DT_UINT64"], C: ["DT_BOOL"] });
  });
});
