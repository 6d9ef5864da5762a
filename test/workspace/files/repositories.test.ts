// Which files belong to a project, on the real disk and with the real git.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { commandIn, OPLENS } from "../../support/command";
import { openFixtureOnDisk, writeFiles } from "../../support/fixture";
import { commit, git } from "../../support/repository";

const DEFINITION = 'TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor", f); }\n';
const TYPO = 'TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("scael", f); }\n';
const PYTHON_OP = 'import torch\nlib = torch.library.Library("pk", "DEF")\nlib.define("a(Tensor x) -> Tensor")\n';
const FOUND = ["torch/undefined-op"];

const checked = (oplens, ...args) => JSON.parse(oplens("check", "--format", "json", ...args).stdout);
const errors = (oplens, ...args) =>
  checked(oplens, ...args).findings.flatMap(({ severity, code }) => (severity === "error" ? [code] : []));

suite("in a repository", () => {
  test("a tracked file counts under an ignore pattern", () => {
    const oplens = commandIn({ ".gitignore": "lib/\n", "ops.cpp": DEFINITION, "csrc/lib/k.cpp": TYPO });
    assert.deepEqual(errors(oplens), []);
    commit(oplens.root);
    assert.deepEqual(errors(oplens), FOUND);
  });

  test("a deeper .gitignore takes a folder back", () => {
    const oplens = commandIn({
      ".gitignore": "build/\n",
      "src/.gitignore": "!build/\n",
      "ops.cpp": DEFINITION,
      "src/build/k.cpp": TYPO,
    });
    git(oplens.root, "init");
    assert.deepEqual(errors(oplens), FOUND);
  });

  test("info/exclude holds, beside vendored code too, but not for a folder that is named", () => {
    const oplens = commandIn({
      "ops.cpp": DEFINITION,
      "scratch/old.cpp": DEFINITION + TYPO,
      "third_party/a.cpp": DEFINITION,
    });
    git(oplens.root, "init");
    writeFiles(oplens.root, { ".git/info/exclude": "scratch/\n" });
    assert.deepEqual(errors(oplens), []);
    assert.deepEqual(errors(oplens, "scratch"), FOUND);
  });

  test("no outer pattern reaches into a nested repository", () => {
    const oplens = commandIn({ ".gitignore": "lib/\n", "ops.cpp": DEFINITION, "ext/lib/k.cpp": TYPO });
    commit(`${oplens.root}/ext`);
    git(oplens.root, "init");
    assert.deepEqual(errors(oplens), FOUND);
  });

  test("the copies that tools leave are skipped, and named", () => {
    const oplens = commandIn({ "pk/__init__.py": "", "pk/ops.py": PYTHON_OP });
    commit(oplens.root);
    git(oplens.root, "worktree", "add", ".worktrees/feature");
    writeFiles(oplens.root, { "build/lib/pk/ops.py": PYTHON_OP, "pk/.ipynb_checkpoints/ops-checkpoint.py": PYTHON_OP });
    assert.deepEqual(errors(oplens), []);
    assert.match(oplens("check").stdout, /Skipped \.worktrees\/feature and build\/lib\./);
  });

  test("the repository's settings make git run nothing", () => {
    const oplens = commandIn({ "ops.cpp": DEFINITION });
    commit(oplens.root);
    git(oplens.root, "config", "core.fsmonitor", `touch "${oplens.root}/ran"; false`);
    assert.deepEqual(errors(oplens), []);
    assert.equal(existsSync(`${oplens.root}/ran`), false);
  });

  test("a folder is checked as a part of the whole, and only its own findings are reported", () => {
    const oplens = commandIn({
      "ops.cpp": DEFINITION + TYPO,
      "again.cpp": DEFINITION,
      "csrc/k.cpp": TYPO.replace("scael", "sclae"),
    });
    const { findings, summary } = checked(oplens, "csrc");
    assert.deepEqual(
      findings.map(({ op, file }) => [op, file]),
      [["demo::sclae", "csrc/k.cpp"]],
    );
    assert.equal(summary.registrations, 1);
  });
});

suite("links", () => {
  test("one to a file does not hide one to its folder", () => {
    const oplens = commandIn({ "common/util.h": "\n", "common/k.cpp": TYPO, "project/ops.cpp": DEFINITION });
    symlinkSync("../common/util.h", `${oplens.root}/project/a_util.h`);
    symlinkSync("../common", `${oplens.root}/project/common`);
    assert.deepEqual(errors(oplens, "project"), FOUND);
  });

  test("one into third_party counts", () => {
    const oplens = commandIn({ "ops.cpp": DEFINITION, "third_party/x/k.cpp": TYPO });
    symlinkSync("third_party/x/k.cpp", `${oplens.root}/k.cpp`);
    assert.deepEqual(errors(oplens), FOUND);
  });

  test("a late link and a late pyvenv.cfg are noticed", async () => {
    const { workspace, root } = await openFixtureOnDisk({ "ops.cpp": DEFINITION, "env/k.cpp": TYPO });
    const findingsAfter = async (name) => {
      workspace.changedOnDisk(`${root}/${name}`);
      await workspace.refresh();
      return workspace.findings().map(({ code }) => code);
    };
    writeFiles(root, { "env/pyvenv.cfg": "" });
    assert.deepEqual(await findingsAfter("env/pyvenv.cfg"), []);
    symlinkSync("env/k.cpp", `${root}/k.cpp`);
    assert.deepEqual(await findingsAfter("k.cpp"), FOUND);
  });
});

suite("nothing is lost", () => {
  const LIST = { "m.ops_list": '[["Identity", "IdentityOp"]]' };
  const HEADER = ["header", "--graphs", "m.ops_list", "--proto_fileformat", "ops_list"];

  test("output that is cut short is a failure", () => {
    const script = 'trap "" XFSZ; ulimit -f 1; exec "$@" > out.h';
    const run = spawnSync("sh", ["-c", script, "sh", process.execPath, OPLENS, ...HEADER], {
      cwd: commandIn(LIST).root,
      encoding: "utf8",
    });
    assert.equal(run.status, 2);
    assert.match(run.stderr, /Cannot write the output/);
  });

  test("--out replaces neither the settings nor a read-only file", () => {
    const oplens = commandIn({ ...LIST, "oplens.json": "{}\n", "kept.h": "{}\n" });
    chmodSync(`${oplens.root}/kept.h`, 0o444);
    for (const name of ["oplens.json", "kept.h"]) {
      assert.equal(oplens(...HEADER, "--out", name).status, 2);
      assert.equal(readFileSync(`${oplens.root}/${name}`, "utf8"), "{}\n");
    }
  });
});
