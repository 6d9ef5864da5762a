import assert from "node:assert/strict";
import { releasesAsText } from "../../../server/src/render/findings-text";
import { openFixture } from "../../support/fixture";

const TORCH = { "ops.cpp": 'TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); }' };
const TENSORFLOW = { "ops.cc": 'REGISTER_OP("F").Input("x: float");' };
const NEWEST = "torch-2.14 (the newest, since nothing pins one)";

async function judgedBy(files, options = {}) {
  return releasesAsText((await openFixture(files, options)).workspace.releases());
}

suite("choosing releases", () => {
  const pins = {
    "torch==2.7.1": "torch-2.7",
    "torch == 2.7.*  # for now": "torch-2.7",
    "Torch[opt]~=2.8.0 ; python_version >= '3.9'": "torch-2.8",
    "torch>=2.6,<2.7": "torch-2.6",
    "torch>=2.5,<2.7,!=2.5.*": "torch-2.6",
    "torch==2.9.1+cu128 \\\r\n  --hash=sha256:00": "torch-2.9",
    "\uFEFFtorch==2.4.0\r\n": "torch-2.4",
    "torch>=2.7": undefined,
    "torch~=2.7": undefined,
    "torch>=2.6,<=2.7": undefined,
    "torchvision==0.22.0\n# torch==2.7.1": undefined,
  };
  for (const [requirement, release] of Object.entries(pins)) {
    test(`${JSON.stringify(requirement)} pins ${release ?? "nothing"}`, async () => {
      const expected = release ? `${release} (pinned in requirements.txt)` : NEWEST;
      assert.equal(await judgedBy({ ...TORCH, "requirements.txt": requirement }), expected);
    });
  }

  test("pyproject.toml pins in its standard tables and in Poetry's, and a broken one is named", async () => {
    const pinned = (text) => judgedBy({ ...TORCH, "pyproject.toml": text });
    for (const text of [
      '[project]\ndependencies = ["torch==2.7.0"]',
      '[build-system]\nrequires = ["torch>=2.7,<2.8"]',
      '[tool.poetry.dependencies]\ntorch = { version = "~2.7" }',
    ])
      assert.equal(await pinned(text), "torch-2.7 (pinned in pyproject.toml)");
    assert.equal(
      await pinned('[project\ndependencies = ["torch==2.7.0"]'),
      "torch-2.14 (the newest, since pyproject.toml is not valid TOML)",
    );
    assert.equal(await pinned("[project\n"), NEWEST);
  });

  test("a list that another takes in counts, and pins that differ choose nothing", async () => {
    const files = { ...TORCH, "requirements.txt": "-r deps/base.txt", "deps/base.txt": "torch==2.8.0" };
    assert.equal(await judgedBy(files), "torch-2.8 (pinned in base.txt)");
    assert.match(await judgedBy({ ...files, "requirements-dev.txt": "torch==2.9.0" }), /^torch-2.14 .* differ\)$/);
  });

  test("an option wins over oplens.json, and that over a pin, for each framework by itself", async () => {
    const files = { ...TORCH, ...TENSORFLOW, "requirements.txt": "torch==2.7.1\ntensorflow-cpu==2.15.0" };
    const pinned = "tensorflow-2.15 (pinned in requirements.txt)";
    const withSettings = { ...files, "oplens.json": '{"releases": ["torch-2.9", "torch-2.8"]}' };
    assert.equal(await judgedBy(withSettings), `torch-2.8 and torch-2.9 (set in oplens.json), and by ${pinned}`);
    assert.equal(
      await judgedBy(withSettings, { releases: ["torch-2.4"] }),
      `torch-2.4 (set by --release), and by ${pinned}`,
    );
  });

  test("a release that is not bundled gets the nearest, and says so", async () => {
    assert.equal(
      await judgedBy({ ...TORCH, "requirements.txt": "torch==2.11.0" }),
      "torch-2.11 (pinned in requirements.txt; torch-2.11 is not bundled, so the nearest, torch-2.12, stands in)",
    );
  });

  test("an unknown name gets the list of known ones", async () => {
    for (const name of ["jax-0.4", "torch-27", "torch-2.7-gpu", "torch-9.0"]) {
      const { workspace } = await openFixture(TORCH, { releases: [name], mayHaveProblems: true });
      assert.match(workspace.problems.join(), /^there is no release ".*"; use torch-2\.4, .* or tensorflow-2\.19$/);
    }
  });

  test("no release is named for a framework that the files do not use, or with no catalog", async () => {
    assert.equal(await judgedBy(TORCH, { releases: ["tensorflow-2.6"] }), NEWEST);
    assert.equal(await judgedBy(TORCH, { catalog: "none" }), "");
  });
});
