import { isatty } from "node:tty";
import { palette, printable, type Palette } from "../render/terminal";
import { writeIfRedirected } from "../workspace/files/disk";

/** Call it once, with the whole result, so that a command that fails has printed nothing. */
export function print(text: string): void {
  if (!writeIfRedirected(text)) process.stdout.write(text);
}

export function warn(line: string): void {
  process.stderr.write(`oplens: ${printable(line)}\n`);
}

export function outputColors(): Palette {
  const forced = process.env.FORCE_COLOR;
  const isWanted = isatty(process.stdout.fd) && process.stdout.hasColors();
  return palette(forced === undefined ? isWanted : !/^(0|false)$/.test(forced));
}

/** A reader that has seen enough, such as `head`, is no failure. A full disk is. */
export function watchOutput(): void {
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    warn(`Cannot write the output: ${error.message}`);
    process.exitCode = 2;
  });
}
