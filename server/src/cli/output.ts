import { isatty } from "node:tty";
import { palette, printable, type Palette } from "../render/terminal";
import { writeIfRedirected } from "../workspace/files/disk";
import { ProgressLine } from "./progress-line";

/** Only where a person watches: a log or a pipe gets none of it. */
export const progress =
  isatty(2) && process.env.TERM !== "dumb" ? new ProgressLine((text) => process.stderr.write(text)) : undefined;

/** Call it once, with the whole result, so that a command that fails has printed nothing. */
export function print(text: string): void {
  progress?.clear();
  if (!writeIfRedirected(text)) process.stdout.write(text);
}

export function warn(line: string): void {
  progress?.clear();
  process.stderr.write(`oplens: ${printable(line)}\n`);
}

export function outputColors(): Palette {
  const forced = process.env.FORCE_COLOR;
  const isWanted = isatty(process.stdout.fd) && process.stdout.hasColors();
  return palette(forced === undefined ? isWanted : !/^(0|false)$/.test(forced));
}

/** A reader that has seen enough, such as `head`, is no failure. A full disk is. */
export function watchOutput(): void {
  process.on("exit", () => progress?.clear());
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    warn(`Cannot write the output: ${error.message}`);
    process.exitCode = 2;
  });
}
