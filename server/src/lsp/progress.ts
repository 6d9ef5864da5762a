import type { Connection, WorkDoneProgressServerReporter } from "vscode-languageserver";

const REPORT_EVERY_MS = 200;

/** Shows how far a first index is, but only once it has found a registration: an unrelated project shows nothing. */
export class IndexProgress {
  private reporter?: Promise<WorkDoneProgressServerReporter | undefined>;
  private lastReport = 0;

  constructor(
    private readonly connection: Connection,
    private readonly isWorthShowing: () => boolean,
  ) {}

  report(done: number, total: number): void {
    if (Date.now() - this.lastReport < REPORT_EVERY_MS) return;
    this.lastReport = Date.now();
    void this.begun()?.then((reporter) => reporter?.report((100 * done) / (total || 1), `${done} of ${total} files`));
  }

  end(): void {
    void this.begun()?.then((reporter) => reporter?.done());
  }

  private begun(): IndexProgress["reporter"] {
    if (this.reporter || !this.isWorthShowing()) return this.reporter;
    return (this.reporter = this.connection.window.createWorkDoneProgress().then(
      (reporter) => {
        reporter.begin("OpLens: indexing", 0);
        return reporter;
      },
      () => undefined,
    ));
  }
}
