// Makes the list of findings that the user sees. `rule-runner.ts` gives what the frameworks' rules found; this file adds the
// workspace's own findings, and applies what no rule knows of: `severity` in the settings, `oplens-ignore` comments and
// build files.
import { ensure } from "../../core/collections";
import { isOpTopic, type Fact } from "../../core/fact";
import type { Finding } from "../../core/finding";
import { compareSpans, compareText } from "../../core/span";
import { BuildLists } from "./build-lists";
import type { FindingCode } from "./codes";
import type { FactIndex } from "../index/fact-index";
import type { Files } from "../files/files";
import { isWithin } from "../files/paths";
import type { GradedFault } from "./rule-runner";
import { databaseFinding } from "./rules/broken-compile-commands";
import { limitFinding } from "./rules/limit";
import { withSeparateTargets } from "./rules/separate-targets";
import { unbuiltSources } from "./rules/unbuilt-source";
import type { FileChange } from "../languages/language";
import type { Settings } from "../settings/settings";
import { isContext } from "../settings/scopes";
import { MacroBodies } from "./macro-bodies";
import { Suppressions } from "./suppressions";
import { UnlistedSources } from "./unlisted-sources";

export class FindingList {
  private readonly suppressions: Suppressions;
  private readonly macroBodies = new MacroBodies();
  private readonly buildLists: BuildLists;
  private readonly unlisted: UnlistedSources;
  /** The editor resends a diagnostic when its finding is a new object, so an adjusted finding is made only once. */
  private readonly adjusted = new WeakMap<Finding, Map<string | undefined, Finding<FindingCode>>>();

  constructor(
    private readonly settings: Settings,
    private readonly files: Files,
    private readonly index: FactIndex,
  ) {
    const textOf = (file: string) => files.textIfSmall(file);
    this.suppressions = new Suppressions(textOf);
    this.buildLists = new BuildLists(settings.root, textOf);
    const outside = settings.folders.filter((folder) => !isWithin(folder, settings.root));
    this.unlisted = new UnlistedSources([settings.root, ...outside], files);
  }

  of(graded: readonly GradedFault[], limits: ReadonlyMap<string, string>): Finding<FindingCode>[] {
    const { files, settings } = this;
    const roleOf = (fact: Fact) => {
      const topic = this.index.factsIn(fact.span.file).find((each) => each.fact === fact)?.topic;
      return topic && isOpTopic(topic) ? topic.role : undefined;
    };
    return [
      ...withSeparateTargets(this.macroBodies.merge(graded), {
        settingsFile: settings.settingsFile,
        files,
        roleOf,
      }),
      ...unbuiltSources(this.index, this.unlisted),
      ...[...limits]
        .filter(([file]) => !isContext(file, settings))
        .map(([file, limit]) => limitFinding(file, limit, settings.settingsFile, files)),
      ...(settings.databaseProblem ? [databaseFinding(settings.databaseProblem)] : []),
    ]
      .flatMap((finding) => (this.suppressions.hide(finding) ? [] : (this.adjust(finding) ?? [])))
      .sort((a, b) => compareSpans(a.span, b.span) || compareText(a.code, b.code) || compareText(a.message, b.message));
  }

  forget(change: FileChange): void {
    this.suppressions.forget(change.file);
    this.buildLists.forget(change.file);
    this.unlisted.forget(change);
  }

  private adjust(finding: Finding<FindingCode>): Finding<FindingCode> | undefined {
    const chosen = this.settings.severity[finding.code];
    if (chosen === "off") return undefined;
    const doubt = this.buildLists.doubt(finding);
    if (chosen === undefined && doubt === undefined) return finding;
    const variants = ensure(this.adjusted, finding, () => new Map());
    return ensure(variants, doubt?.remark, () => ({
      ...finding,
      severity: chosen ?? doubt?.severity ?? finding.severity,
      message: doubt ? `${finding.message} ${doubt.remark}` : finding.message,
    }));
  }
}
