import { execFile } from "node:child_process";
import path from "node:path";
import { homedir } from "node:os";
import { promisify } from "node:util";
import { UserError } from "../../core/errors";
import { listed } from "../../core/text/wording";
import { readCatalogFile } from "./catalog-file";
import { disk, temporaryFolder } from "../files/disk";
import { packagedFile } from "../files/paths";

export interface SnapshotOptions {
  /** An interpreter, by path or by its name on `PATH`. */
  readonly python: string;
  readonly out: string;
  /** Plug-ins to import first, so that their registrations are recorded too. */
  readonly imports?: readonly string[];
  readonly signal?: AbortSignal;
}

/** Records the interpreter's frameworks as a catalog, and says what it holds. `out` changes only on success. */
export async function takeSnapshot(options: SnapshotOptions): Promise<string> {
  const scratch = temporaryFolder("oplens-snapshot-");
  try {
    const draft = path.join(scratch.path, "catalog.json");
    const remarks = await runProbe(options, draft);
    if (!disk.stat(draft)) throw new UserError(`${options.python} wrote no catalog. Is it a Python interpreter?`);
    const recorded = Object.entries(readCatalogFile(disk, draft)).map(
      ([name, section]) => `${name} ${(section as { version: string }).version}`,
    );
    disk.makeFolder(path.dirname(options.out));
    await disk.write(options.out, disk.read(draft).toString());
    return [`Recorded ${listed(recorded)} in ${options.out}.`, ...remarks].join(" ");
  } finally {
    scratch.remove();
  }
}

/** Runs the Python script that writes the catalog. Gives the remarks that it printed for the user. */
async function runProbe({ python, imports = [], signal }: SnapshotOptions, draft: string): Promise<string[]> {
  const probe = packagedFile("server/catalogs/probe");
  const args = ["-B", probe, `--out=${draft}`, ...imports.map((module) => `--import=${module}`)];
  try {
    const running = promisify(execFile)(python.replace(/^~(?=[\\/])/, homedir), args, {
      signal,
      maxBuffer: Infinity,
      windowsHide: true,
    });
    running.child.stdin?.end();
    return [...(await running).stderr.matchAll(/^oplens: (.*)$/gm)].map(([, remark = ""]) => remark);
  } catch (error) {
    throw new UserError(signal?.aborted ? "The snapshot was cancelled." : reasonOf(error as ProbeFailure, python));
  }
}

interface ProbeFailure extends Error {
  readonly code?: string | number | null;
  readonly signal?: string | null;
  readonly stderr?: string;
}

function reasonOf({ code, signal, stderr = "", message }: ProbeFailure, python: string): string {
  if (code === "ENOENT") return `There is no interpreter at ${python}.`;
  if (typeof code === "string") return `Cannot run ${python}: ${message}`;
  // A traceback's frames are indented, and the exception, which may take several lines, follows the last of them.
  const lines = stderr.split(/\r?\n/).filter((line) => line.trim() !== "");
  const lastFrame = lines.findLastIndex((line) => line.startsWith('  File "'));
  const said = lastFrame < 0 ? lines.slice(-1) : lines.slice(lastFrame).filter((line) => !line.startsWith(" "));
  const ending = signal ? `was stopped by ${signal}` : `failed with exit status ${code}`;
  return `The probe ${ending} in ${python}${said.length > 0 ? `: ${said.slice(0, 5).join(" ")}` : "."}`;
}
