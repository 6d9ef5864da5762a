// Times commands. Only ratios within one run mean much, so commands are measured in turns.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const INTERPRETERS = { torch: "OPLENS_TORCH_PYTHON", tensorflow: "OPLENS_TENSORFLOW_PYTHON" };
const POLL_MILLISECONDS = 10;

/** Thrown by a benchmark that cannot run here. Its message says why. */
export class Skipped extends Error {}

export function projectFile(relative) {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}

/** The command line that runs the built `oplens`. */
export function oplens(...args) {
  return [process.execPath, projectFile("dist/oplens.js"), ...args];
}

/** The Python that has `torch` or `tensorflow`. */
export function pythonWith(framework) {
  const python = process.env[INTERPRETERS[framework]];
  if (!python) throw new Skipped(`set ${INTERPRETERS[framework]} to a Python that has ${framework}`);
  return python;
}

/** The checkout that an environment variable names. */
export function treeAt(variable) {
  const folder = process.env[variable];
  if (!folder) throw new Skipped(`set ${variable} to a checkout; docs/performance.md says of what`);
  return path.resolve(folder);
}

/** One run: `{ seconds, peakBytes, stdout }`. `peakBytes` is undefined where there is no /proc, or it is not asked for. */
export async function measure([program, ...args], { cwd, statuses = [0], readsMemory = true } = {}) {
  const started = performance.now();
  const child = spawn(program, args, { cwd, stdio: ["ignore", "pipe", "pipe"] });
  let peakBytes;
  const readMemory = () => (peakBytes = memoryOf(child.pid, "VmHWM") ?? peakBytes);
  const poll = readsMemory ? setInterval(readMemory, POLL_MILLISECONDS) : undefined;
  try {
    const [[status], stdout, stderr] = await Promise.all([
      once(child, "close"),
      text(child.stdout),
      text(child.stderr),
    ]);
    if (!statuses.includes(status)) throw new Error(`${[program, ...args].join(" ")} ended with ${status}:\n${stderr}`);
    return { seconds: (performance.now() - started) / 1000, peakBytes, stdout };
  } finally {
    clearInterval(poll);
  }
}

/**
 * Runs the commands in turns and gives each one's median run. A first round warms the caches and reads the memory:
 * polling for that would take time from a command that uses every core, and from no other.
 */
export async function measureInTurns(commands, { rounds = 5, ...options } = {}) {
  const runs = commands.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, command] of commands.entries())
      runs[index].push(await measure(command, { ...options, readsMemory: round === 0 }));
  }
  return runs.map(([{ peakBytes }, ...timed]) => ({
    ...timed.sort((a, b) => a.seconds - b.seconds)[Math.floor(rounds / 2)],
    peakBytes,
  }));
}

/** `VmHWM` is the high-water mark, so a poll misses only what the process adds in its last moment. */
export function memoryOf(pid, field) {
  try {
    const kibibytes = new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
    return kibibytes && Number(kibibytes) * 1024;
  } catch {
    return undefined;
  }
}
