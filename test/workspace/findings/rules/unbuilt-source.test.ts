import assert from "node:assert/strict";
import { applyFix, openFixture, removeFile, writeFiles } from "../../../support/fixture";

const CODE = "workspace/unbuilt-source";

const SOURCES = {
  "csrc/ops.cpp": 'TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor"); }',
  "csrc/scale.cpp": 'TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("scale", scale); }',
};
const cmake = (more = "", before = "") => ({
  "CMakeLists.txt": `${before}\nadd_library(\${NAME} csrc/ops.cpp ${more})`,
});
const setup = (sources: string) => ({ "setup.py": `CppExtension("demo._C", ${sources})` });

const countIn = (workspace) => workspace.findings().filter(({ code }) => code === CODE).length;
const count = async (files) => countIn((await openFixture({ ...SOURCES, ...files })).workspace);

suite(CODE, () => {
  const reported = {
    "a name in a comment": cmake("# csrc/scale.cpp\n"),
    "wildcards for other files": cmake("${HEADERS}", "file(GLOB HEADERS csrc/*.h tests/*.cpp)"),
    "a path that Python joins": setup('[os.path.join(here, "csrc", "ops.cpp")], extra_compile_args=[*flags]'),
    "scripts with dots and stars": { ...cmake(), "build.sh": "cmake --build . && rm -r build/* && printf %s.%s" },
    "a Bazel rule": { "csrc/BUILD": 'cc_library(name = "ops", srcs = ["ops.cpp"])' },
  };
  for (const [what, files] of Object.entries(reported))
    test(`is reported despite ${what}`, async () => assert.equal(await count(files), 1));

  const silent = {
    "no build file": {},
    "a build file for other folders": { "CMakeLists.txt": "add_library(a ops.cpp)", "ops.cpp": "" },
    "a wildcard": cmake("${MORE}", "file(GLOB_RECURSE MORE ${PROJECT_SOURCE_DIR}/csrc/s*.c*)"),
    "a variable from elsewhere": cmake("${EXTRA_SOURCES}"),
    "a name with a variable": cmake("csrc/${KERNEL}.cpp"),
    "a list in an included file": { ...cmake(), "cmake/more.cmake": "target_sources(a PRIVATE csrc/scale.cpp)" },
    "a formatted name": setup('["csrc/ops.cpp"] + [f"csrc/{name}.cpp" for name in names]'),
    "an added ending": setup('["csrc/ops.cpp", "csrc/" + name + ".cpp"]'),
    "a list that is joined": setup('["csrc/ops.cpp"] + kernels()'),
    "a list that is unpacked": setup('["csrc/ops.cpp", *kernels]'),
    "a script with a wildcard": { ...cmake(), "build.sh": "c++ csrc/*.{cc,cpp}" },
    "a Bazel prefix": { "csrc/BUILD": 'kernel(srcs = ["ops.cpp"], prefix = "sca")' },
    "an include": { ...cmake("csrc/all.cpp"), "csrc/all.cpp": '#include "scale.cpp"' },
    "a script that compiles it": { ...cmake(), "jit.py": 'load("scale", ["csrc/scale.cpp"])' },
    "a newer copy": { ...cmake("csrc/new.cpp"), "csrc/new.cpp": SOURCES["csrc/scale.cpp"] },
    "no other file that is built and uses it": { "CMakeLists.txt": "add_library(a csrc/a.cpp)", "csrc/a.cpp": "" },
  };
  for (const [what, files] of Object.entries(silent))
    test(`is silent with ${what}`, async () => assert.equal(await count(files), 0));

  test("adds the file as its neighbour is written", async () => {
    const python = await applyFix({ ...SOURCES, ...setup("[\n    'csrc/ops.cpp',\n]") }, CODE);
    assert.deepEqual(python, setup("[\n    'csrc/ops.cpp',\n    'csrc/scale.cpp',\n]"));
    const changed = await applyFix({ ...SOURCES, ...cmake() }, CODE);
    assert.deepEqual(changed, cmake("csrc/scale.cpp "));
  });

  test("follows changes of build files and includers", async () => {
    const { workspace, root, file } = await openFixture({ ...SOURCES, ...cmake(), "csrc/all.cpp": "" });
    const counts = [countIn(workspace)];
    const after = async (change: () => void) => {
      change();
      await workspace.refresh();
      counts.push(countIn(workspace));
    };
    await after(() => workspace.setText(file("CMakeLists.txt"), cmake("csrc/scale.cpp")["CMakeLists.txt"]));
    await after(() => workspace.setText(file("CMakeLists.txt"), undefined));
    await after(
      () => (writeFiles(root, { "cmake/a.cmake": "csrc/scale.cpp" }), workspace.changedOnDisk(file("cmake"))),
    );
    await after(() => (removeFile(file("cmake")), workspace.changedOnDisk(file("cmake"))));
    await after(() => workspace.setText(file("csrc/all.cpp"), '#include "scale.cpp"'));
    assert.deepEqual(counts, [1, 0, 1, 0, 1, 0]);
  });
});
