import { writeFileSync } from "node:fs";
import Mocha from "mocha";

/** The usual list of tests. The counts also go to a file, for `test.mjs` to sum up. */
export default class CountingReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once("end", () => {
      const { passes: passed, failures: failed, pending: skipped } = runner.stats;
      writeFileSync(process.env.OPLENS_TEST_COUNTS, JSON.stringify({ passed, failed, skipped }));
    });
  }
}
