const QUIET_START_MS = 1000;
const REDRAW_MS = 100;
const ERASE_LINE = "\r\x1b[K";

/** One line on a terminal that counts the files read. A short run never shows it. */
export class ProgressLine {
  private nextDraw = QUIET_START_MS;
  private isShown = false;

  constructor(
    private readonly write: (text: string) => void,
    private readonly sinceStart = () => performance.now(),
  ) {}

  /** The last count is always drawn on a line that is shown, since it stays while the answer is worked out. */
  readonly show = (done: number, total: number): void => {
    const now = this.sinceStart();
    const isLast = done === total;
    if (now < this.nextDraw && !(isLast && this.isShown)) return;
    this.nextDraw = now + REDRAW_MS;
    this.isShown = true;
    this.write(ERASE_LINE + (isLast ? `Read ${total} files, working…` : `Reading ${done} of ${total} files…`));
  };

  clear(): void {
    if (this.isShown) this.write(ERASE_LINE);
    this.isShown = false;
  }
}
