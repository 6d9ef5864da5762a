import { execFileSync, spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { packagedFile } from "../../server/src/workspace/files/paths";
import { scratchFolder } from "../support/fixture";

const VARIABLES = { torch: "OPLENS_TORCH_PYTHON", tensorflow: "OPLENS_TENSORFLOW_PYTHON" };

/** The seed of the random tests. A failure names it, and `OPLENS_SEED` repeats it. */
export const SEED = Number(process.env.OPLENS_SEED ?? 1);

/** A suite against a real framework, given its interpreter. Without one, the suite is skipped and says what to set. */
export function liveSuite(framework: keyof typeof VARIABLES, title: string, body: (python: string) => void) {
  const python = process.env[VARIABLES[framework]];
  if (!python) return suite.skip(`${title} (set ${VARIABLES[framework]} to run it)`, () => body(""));
  return suite(title, function () {
    this.timeout(20 * 60_000);
    body(python);
  });
}

/** Runs Python source text and gives what it prints. Throws with Python's own words if it fails. */
export function runPython(python: string, script: string, options: { cwd?: string; input?: string } = {}): string {
  const run = spawnSync(python, ["-B", "-c", script], {
    cwd: tmpdir(),
    ...options,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (run.error) throw run.error;
  if (run.status !== 0) throw new Error(`Python ended with ${run.signal ?? run.status}:\n${run.stderr}`);
  return run.stdout;
}

/** The same for a script that reads JSON from standard input and prints JSON as its last line. */
export function runPythonJson(python: string, script: string, input: unknown = null, cwd = tmpdir()) {
  const output = runPython(python, script, { cwd, input: JSON.stringify(input) }).trimEnd();
  return JSON.parse(output.slice(output.lastIndexOf("\n") + 1));
}

/** Records one section of a catalog from the interpreter, and gives the file. */
export function recordSection(python: string, section: string): string {
  const catalog = `${scratchFolder()}/catalog.json`;
  const args = ["-B", packagedFile("server/catalogs/probe"), "--only", section, "--out", catalog];
  execFileSync(python, args, { stdio: "pipe" });
  return catalog;
}
