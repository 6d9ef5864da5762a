import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020";
import { CONFLICT, DEFINITIONS, kernel } from "../../lsp/samples";
import { commandIn, OPLENS } from "../../support/command";

const FAULTY = {
  ...CONFLICT,
  "my ops/é.cpp": kernel("gpu", "CUDA", "scael"),
  "gen.py": 'import torch, sys\ntorch.library.impl(sys.argv[1], "CPU", print)\n',
};
const codesOf = ({ stdout }) => JSON.parse(stdout).findings.map(({ code }) => code);

suite("oplens check", () => {
  test("text shows each place with its source, and a warning exits 0", () => {
    const { stdout, stderr, status } = commandIn(CONFLICT)("check");
    assert.match(
      stdout,
      /^b\.cpp:2:3: warning: .* \[torch\/overridden-kernel\]\n {4}2 \| {3}m\.impl\("scale", fast\);\n {6}\| {3}\^{21}\n {6}= Either slow or fast is lost.*\na\.cpp:2:3: note: /,
    );
    assert.match(stdout, /\n1 warning\.\nRead 3 registrations of 1 op\.\nJudged by torch-2\.14 \(.*\)\.\n$/);
    assert.deepEqual([stderr, status], ["", 0]);
  });

  test("having nothing to check is not passed off as a clean result", () => {
    const oplens = commandIn({ "a.md": DEFINITIONS, "b.rs": "", "main.cpp": "int main() {}" });
    const { stdout, stderr, status } = oplens("check", "a.md", "b.rs", "main.cpp");
    assert.deepEqual([stdout, status], ["No findings: no registration was found in these files.\n", 0]);
    assert.match(stderr, /^oplens: skipped a\.md and 1 more file: .*\n$/);
  });

  test("there is colour only where it is wanted", () => {
    assert.ok(commandIn(CONFLICT, { FORCE_COLOR: "1" })("check").stdout.includes("\x1b[33mwarning:"));
    assert.ok(!commandIn(CONFLICT, { CI: "true" })("check").stdout.includes("\x1b"));
  });

  test("JSON has the findings and what was unread, and an error exits 1", () => {
    const { stdout, status } = commandIn(FAULTY)("check", "--format", "json");
    const { version, findings, unread } = JSON.parse(stdout);
    const { message, related, ...place } = findings[0];
    assert.deepEqual([version, status, findings[1].file], [1, 1, "my ops/é.cpp"]);
    assert.deepEqual(place, {
      code: "torch/overridden-kernel",
      severity: "warning",
      op: "demo::scale",
      file: "b.cpp",
      line: 2,
      column: 3,
      endLine: 2,
      endColumn: 24,
    });
    assert.match(message, /CPU/);
    assert.deepEqual(
      related.map(({ file, line, column }) => [file, line, column]),
      [["a.cpp", 2, 3]],
    );
    assert.deepEqual(
      unread.map(({ file, line }) => [file, line]),
      [["gen.py", 2]],
    );
  });

  test("SARIF has a rule for each code, and relative URIs", () => {
    const { version, runs } = JSON.parse(commandIn(FAULTY)("check", "--format", "sarif").stdout);
    const [{ tool, results, invocations }] = runs;
    const { ruleId, ruleIndex, level, locations } = results[1];
    assert.deepEqual([version, level, tool.driver.rules[ruleIndex].id], ["2.1.0", "error", ruleId]);
    assert.deepEqual(locations[0].physicalLocation.artifactLocation, {
      uri: "my%20ops/%C3%A9.cpp",
      uriBaseId: "%SRCROOT%",
    });
    assert.equal(invocations[0].toolExecutionNotifications.length, 1);
  });

  test("SARIF explains each rule in place, and holds no path of this machine", () => {
    const oplens = commandIn(FAULTY);
    const { stdout } = oplens("check", "--format", "sarif");
    for (const { fullDescription, help } of JSON.parse(stdout).runs[0].tool.driver.rules) {
      assert.match(fullDescription.text, /\.$/);
      assert.match(help.markdown, /^(Error|Warning|Info|Hint)\b/);
      assert.doesNotMatch(help.markdown, /\]\(|###/);
    }
    assert.ok(!stdout.includes("file:") && !stdout.includes(oplens.root));
  });

  test("SARIF's fingerprints tell findings apart, and survive a move", () => {
    const fingerprints = (fixture) =>
      JSON.parse(commandIn(fixture)("check", "--format", "sarif").stdout).runs[0].results.map(
        ({ partialFingerprints }) => partialFingerprints["registration/v1"],
      );
    const kernels = kernel("a") + kernel("b") + kernel("b") + kernel("b");
    const before = fingerprints({ "ops.cpp": DEFINITIONS + kernels });
    assert.equal(new Set(before).size, 3);
    assert.deepEqual(fingerprints({ "ops.cpp": DEFINITIONS, "csrc/k.cpp": `// Moved.\n\n${kernels}` }), before);
  });

  test("--fail-on sets the mildest severity that fails", () => {
    const oplens = commandIn(CONFLICT);
    const statuses = ["error", "warning", "hint"].map((severity) => oplens("check", "--fail-on", severity).status);
    assert.deepEqual(statuses, [0, 1, 1]);
    const { status, stderr } = oplens("check", "--fail-on", "warning", "--min-severity", "error");
    assert.deepEqual(
      [status, stderr],
      [1, "oplens: --fail-on warning counts 1 finding that --min-severity leaves out\n"],
    );
  });

  test("SARIF is valid against the 2.1.0 schema, with findings and without", () => {
    const schema = new URL(
      "../assets/sarif-2.1.0.schema.json",
      pathToFileURL(require.resolve("@microsoft/sarif-multitool-ts")),
    );
    const isValid = addFormats(new Ajv2020({ strict: false })).compile(JSON.parse(readFileSync(schema, "utf8")));
    for (const fixture of [FAULTY, { "empty.cpp": "" }]) {
      const log = JSON.parse(commandIn(fixture)("check", "--format", "sarif").stdout);
      assert.ok(isValid(log), JSON.stringify(isValid.errors));
      assert.ok(!isValid({ ...log, runs: [{ ...log.runs[0], results: [{ level: "hint" }] }] }));
    }
  });

  test("milder findings can be left out, and unread registrations listed", () => {
    const oplens = commandIn(FAULTY);
    assert.deepEqual(codesOf(oplens("check", "--format=json", "--min-severity=error")), ["torch/undefined-op"]);
    assert.match(oplens("check", "--show-unread").stdout, /^gen\.py:2:1: unread: /);
  });

  test("-D, -U, -I and --configuration reach the preprocessor", () => {
    const oplens = commandIn({
      ...CONFLICT,
      "b.cpp": `#include <fast.inc.h>\n#if FAST == 2 || USE_CUDA\n${kernel("fast")}#endif\n`,
      "../beside/fast.inc.h": "#define FAST 2\n",
    });
    const conflicts = (...flags) => codesOf(oplens("check", "--format=json", ...flags)).length;
    assert.deepEqual([conflicts(), conflicts("--configuration", "default"), conflicts("-UUSE_CUDA")], [1, 0, 0]);
    assert.deepEqual([conflicts("-UUSE_CUDA", "-DFAST=2"), conflicts("-U", "USE_CUDA", "-I", "../beside")], [1, 1]);
  });

  suite("with much to print", () => {
    const oplens = commandIn({
      "ops.cpp": DEFINITIONS + Array.from({ length: 1500 }, (_, n) => kernel(`k${n}`)).join(""),
    });

    test("nothing is cut", () => {
      assert.equal(codesOf(oplens("check", "--format=json")).length, 1499);
    });

    test("a reader that leaves early is no failure", async () => {
      const child = spawn(process.execPath, [OPLENS, "check", "--format=json"], { cwd: oplens.root });
      child.stdout.once("data", () => child.stdout.destroy());
      const [complaints, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
      assert.deepEqual([complaints, status], [[], 0]);
    });
  });
});
