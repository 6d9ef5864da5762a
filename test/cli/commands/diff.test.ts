import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { commandIn } from "../../support/command";
import { removeFile, writeFiles, writeFixture } from "../../support/fixture";
import { commit, git } from "../../support/repository";

const define = (schema) => `TORCH_LIBRARY_FRAGMENT(demo, m) { m.def("${schema}"); }\n`;
const SCALE = define("scale(Tensor x) -> Tensor");
const CUDA = 'TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("scale", scale_cuda); }\n';
const FILES = { "ops.cpp": SCALE, "csrc/k é.cu": CUDA };
const LOST = ["demo::scale kernel"];

function committed(files = {}) {
  const oplens = commandIn({ ...FILES, ...files });
  commit(oplens.root);
  return oplens;
}

function withLostKernel(files = {}) {
  const oplens = committed(files);
  removeFile(`${oplens.root}/csrc`);
  return oplens;
}

/** Also holds the shortcut equal to the plain way. */
function changed(oplens, ...args) {
  const run = (...more) => oplens("diff", ...(args.length > 0 ? args : ["HEAD"]), "--format", "json", ...more);
  const { stdout, stderr } = run();
  assert.deepEqual([stderr, run("--exhaustive").stdout], ["", stdout]);
  return JSON.parse(stdout).changes.map(({ op, kind }) => `${op} ${kind}`);
}

function assertRefused({ status, stdout, stderr }, reason) {
  assert.deepEqual([status, stdout, stderr.split("\n").length], [2, "", 2]);
  assert.match(stderr, reason);
}

suite("oplens diff", () => {
  test("JSON has the fields of each change", () => {
    const oplens = withLostKernel();
    assert.deepEqual(JSON.parse(oplens("diff", "HEAD", "--format", "json").stdout), {
      version: 1,
      changes: [
        {
          ...{ framework: "torch", op: "demo::scale", kind: "kernel", key: "CUDA", breaking: true },
          ...{ before: "scale_cuda", after: null, file: "ops.cpp", line: 1 },
          summary: "CUDA kernel scale_cuda lost. Calls on CUDA now raise.",
        },
      ],
    });
  });

  test("text and Markdown have the breaking changes first", () => {
    const oplens = withLostKernel();
    writeFiles(oplens.root, { "ops.cpp": `\n${define("add(float eps=1e-6) -> ()")}${SCALE}` });
    assert.equal(
      oplens("diff", "main").stdout,
      `Breaking
  demo::scale  CUDA kernel scale_cuda lost. Calls on CUDA now raise. (ops.cpp:3)

Not breaking
  demo::add  Added, with no kernel. (ops.cpp:2)
    + demo::add(float eps=1e-6) -> ()

2 changes since main: 1 breaking.
`,
    );
    assert.match(
      oplens("diff", "main", "--format", "markdown").stdout,
      /^## Operator changes\n\n2 changes since main: 1 breaking\.\n\n### Breaking\n\n- `demo::scale`: CUDA [^]+ {2}```diff\n {2}\+ demo::add/,
    );
  });

  test("only --fail-on-breaking fails, and only for a breaking change", () => {
    const [lost, added] = [withLostKernel(), committed()];
    writeFiles(added.root, { "new.cpp": define("add() -> ()") });
    const runs = [
      lost("diff", "HEAD"),
      lost("diff", "HEAD", "--fail-on-breaking"),
      added("diff", "HEAD", "--fail-on-breaking"),
    ];
    assert.deepEqual(
      runs.map(({ status }) => status),
      [0, 1, 0],
    );
  });

  test("a change behind a macro, or in a file with something unread, is named as not compared", () => {
    const behindMacro = (kernels) => `#ifdef HAS_SM100\n${kernels}#endif\n`;
    const computed = (more) => `import torch, sys\ntorch.library.impl(sys.argv[1], "CPU", print)\n${more}`;
    const oplens = committed({ "sm100.cu": behindMacro(CUDA), "gen.py": computed("") });
    const uncompared = () => JSON.parse(oplens("diff", "HEAD", "--format", "json").stdout).uncompared;

    removeFile(`${oplens.root}/gen.py`);
    writeFiles(oplens.root, { "sm100.cu": `// Faster.\n${behindMacro(CUDA)}`, "moved.py": computed("\n") });
    assert.equal(uncompared(), undefined);

    const meta = 'TORCH_LIBRARY_IMPL(demo, Meta, m) { m.impl("scale", scale_meta); }\n';
    removeFile(`${oplens.root}/moved.py`);
    writeFiles(oplens.root, { "sm100.cu": behindMacro(CUDA + meta), "gen.py": computed("sys.argv.pop()\n") });
    assert.deepEqual(changed(oplens), []);
    assert.deepEqual(uncompared(), [
      { file: "gen.py", reason: "it changed, and has registrations that could not be read" },
      { file: "sm100.cu", reason: "registrations changed behind HAS_SM100, which nothing sets" },
    ]);
    assert.match(oplens("diff", "HEAD").stdout, /^Not compared\n {2}gen\.py: [^]*, but 2 files may hide one\.\n$/);
    assert.match(oplens("diff", "HEAD", "--format", "markdown").stdout, /\n### Not compared\n\n- `gen\.py`: /);
  });

  test("a moved file is no change", () => {
    const oplens = committed();
    git(oplens.root, "mv", "csrc", "cuda");
    assert.equal(oplens("diff", "HEAD").stdout, "No op, schema or kernel changed since HEAD.\n");
  });

  test("main... leaves out what main has gained since the branch", () => {
    const oplens = committed();
    git(oplens.root, "branch", "topic");
    writeFiles(oplens.root, { "new.cpp": define("add() -> ()") });
    commit(oplens.root);
    git(oplens.root, "checkout", "topic");
    assert.deepEqual([changed(oplens, "main"), changed(oplens, "main...")], [["demo::add removed"], []]);
  });

  test("a path may be one that the revision lacks, or lead through a link", () => {
    const oplens = committed();
    writeFiles(oplens.root, { "new/ops.cpp": define("add() -> ()"), "csrc/k é.cu": "" });
    assert.deepEqual(changed(oplens, "HEAD", "new"), ["demo::add added"]);
    const link = `${writeFixture({})}/link`;
    symlinkSync(oplens.root, link);
    assert.deepEqual(changed(oplens, "HEAD", `${link}/csrc`), LOST);
  });

  test("a file that is known only through a link, and a link that changes", () => {
    const oplens = commandIn({ "ops.cpp": SCALE, "third_party/a.cu": CUDA, "third_party/b.cu": "" });
    symlinkSync("third_party/a.cu", `${oplens.root}/k.cu`);
    commit(oplens.root);
    writeFiles(oplens.root, { "third_party/a.cu": "" });
    assert.deepEqual(changed(oplens), LOST);
    writeFiles(oplens.root, { "third_party/a.cu": CUDA });
    removeFile(`${oplens.root}/k.cu`);
    symlinkSync("third_party/b.cu", `${oplens.root}/k.cu`);
    assert.deepEqual(changed(oplens), LOST);
  });

  test("a file that git no longer tracks is still the revision's", () => {
    const oplens = committed();
    git(oplens.root, "rm", "-r", "--cached", "csrc");
    writeFiles(oplens.root, { ".gitignore": "csrc/\n", "csrc/generated.cpp": define("add() -> ()") });
    assert.deepEqual(changed(oplens), LOST);
  });

  test("each side has its own settings, and a revision without any has today's", () => {
    const guarded = { "csrc/k é.cu": `#if FAST\n${CUDA}#endif\n` };
    const settings = { "oplens.json": '{"defines": {"FAST": "1"}}' };
    const [own, none, broken] = [{ ...guarded, ...settings }, guarded, { ...guarded, "oplens.json": "{" }].map(
      committed,
    );
    writeFiles(own.root, { "oplens.json": "{}" });
    for (const { root } of [none, broken]) writeFiles(root, settings);
    assert.deepEqual([changed(own), changed(none), changed(broken)], [LOST, [], []]);
  });

  test("a submodule is compared at the commit that the revision names", () => {
    const oplens = commandIn(FILES);
    commit(`${oplens.root}/csrc`);
    commit(oplens.root);
    writeFiles(oplens.root, { "csrc/k é.cu": "" });
    commit(`${oplens.root}/csrc`);
    assert.deepEqual(changed(oplens), LOST);
  });

  test("what a sparse checkout leaves out is not removed", () => {
    const oplens = committed();
    writeFiles(oplens.root, { "csrc/k é.cu": `\n${CUDA}` });
    commit(oplens.root);
    git(oplens.root, "sparse-checkout", "set", "other");
    assert.deepEqual(changed(oplens, "HEAD~"), []);
  });

  test("nothing in the repository is written, and none of its programs is run", () => {
    const oplens = withLostKernel({ ".gitattributes": "*.cpp filter=a=b\n" });
    const marker = `${oplens.root}/ran`;
    for (const key of ["filter.a=b.clean", "core.fsmonitor"]) git(oplens.root, "config", key, `touch '${marker}'; cat`);
    git(oplens.root, "config", "filter.a=b.required", "true");
    const state = () =>
      readdirSync(`${oplens.root}/.git`, { recursive: true })
        .map((name) => `${oplens.root}/.git/${name}`)
        .map((file) => [file, statSync(file).mtimeMs, statSync(file).isFile() && readFileSync(file, "hex")]);
    const before = state();
    assert.deepEqual(changed(oplens), LOST);
    assert.deepEqual([state(), existsSync(marker)], [before, false]);
  });

  suite("gives one line and exit 2", () => {
    test("outside a repository", () => assertRefused(commandIn(FILES)("diff", "HEAD"), /is not in a git repository/));

    test("without git", () =>
      assertRefused(commandIn(FILES, { PATH: "" })("diff", "HEAD"), /git, which cannot be run/));

    for (const name of ["mian", "", "HEAD:ops.cpp", "HEAD..HEAD", "--all", "0".repeat(40)])
      test(`for the revision "${name}"`, () => assertRefused(committed()("diff", "--", name), /there is no revision/));

    for (const [option, reason] of [
      ["--depth=1", /this shallow clone lacks the revision "HEAD~"/],
      ["--filter=blob:none", /this clone lacks .*k é\.cu as of "HEAD~"/],
    ] as const)
      test(`in a clone made with ${option}`, () => {
        const [origin, oplens] = [withLostKernel(), commandIn({})];
        commit(origin.root);
        git(origin.root, "config", "uploadpack.allowFilter", "true");
        git(oplens.root, "clone", option, pathToFileURL(origin.root).href, ".");
        assertRefused(oplens("diff", "HEAD~"), reason);
      });
  });
});
