import { Option, type Command } from "commander";
import { version } from "../../../../package.json";
import type { Unread } from "../../core/fact";
import { SEVERITIES, type Finding, type ReadingSummary, type Severity } from "../../core/finding";
import { counted } from "../../core/text/wording";
import { FINDINGS_PAGE } from "../../render/code-link";
import { findingAsText, summaryAsText, tally, unreadAsText } from "../../render/findings-text";
import { findingsAsJson } from "../../render/json";
import { Positions } from "../../render/positions";
import { newFindings } from "../../workspace/changes/new-findings";
import { disk } from "../../workspace/files/disk";
import { RULES } from "../../workspace/findings/codes";
import { packagedFile } from "../../workspace/files/paths";
import { hasRegistrations } from "../../workspace/queries/ops";
import { summaryOf } from "../../workspace/queries/summary";
import { readWithinProject } from "../../workspace/read-project";
import { outputColors, print, warn } from "../output";
import { addSourceOptions, pathsArgument, readSources, revisionNamed, type SourceOptions } from "../source-options";

interface CheckOptions extends SourceOptions {
  readonly format: "text" | "json" | "sarif";
  readonly minSeverity: Severity;
  readonly failOn: Severity;
  readonly since?: string;
  readonly showUnread?: boolean;
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("report faulty registrations; exit 1 if one is an error")
    .addArgument(pathsArgument())
    .addOption(
      new Option("--format <format>", "the output's format").choices(["text", "json", "sarif"]).default("text"),
    )
    .addOption(new Option("--min-severity <severity>", "leave out milder findings").choices(SEVERITIES).default("hint"))
    .addOption(
      new Option("--fail-on <severity>", "the mildest severity that gives exit 1").choices(SEVERITIES).default("error"),
    )
    .option("--since <revision>", "report only the findings that this git revision does not have")
    .option("--show-unread", "in text, also list the registrations that could not be evaluated");
  addSourceOptions(command, { takesSeveralReleases: true }).action(check);
}

async function check(paths: string[], options: CheckOptions): Promise<void> {
  const { since, minSeverity, failOn } = options;
  const revision = since === undefined ? undefined : revisionNamed(since, paths);
  const workspace = await readSources(paths, { ...options, revision }, readWithinProject);
  const all = workspace.findings().filter((finding) => isAtLeast(minSeverity, finding) || isAtLeast(failOn, finding));
  const unread = workspace.unread();
  const summary = summaryOf(workspace);
  const isEmpty = all.length + summary.skipped.length === 0 && !hasRegistrations(workspace);
  const positions = new Positions(revision ? workspace.frozenRegistry() : workspace.registry, process.cwd());
  // From here on, the workspace may be the revision's.
  const counting = revision ? await newFindings(all, workspace) : all;
  const findings = counting.filter((finding) => isAtLeast(minSeverity, finding));
  const earlier = revision && { revision: revision.name, findings: all.length - counting.length };
  const formats = {
    text: () =>
      isEmpty
        ? "No findings: no registration was found in these files.\n"
        : asText(findings, unread, { ...summary, earlier }, positions, options),
    json: () => findingsAsJson(findings, unread, { ...summary, earlier }, positions),
    // Loaded only here, since it brings Node's crypto module with it.
    sarif: async () =>
      (await import("../../render/sarif")).findingsAsSarif(findings, unread, positions, {
        version,
        rules: RULES,
        findingsPage: disk.read(packagedFile(FINDINGS_PAGE)).toString(),
      }),
  };
  const failing = counting.filter((finding) => isAtLeast(failOn, finding));
  if (failing.length > 0) process.exitCode = 1;
  print(await formats[options.format]());
  const hidden = counting.length - findings.length;
  if (hidden > 0) warn(`--fail-on ${failOn} counts ${counted(hidden, "finding")} that --min-severity leaves out`);
}

function isAtLeast(mildest: Severity, { severity }: Finding): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(mildest);
}

function asText(
  findings: readonly Finding[],
  unread: readonly Unread[],
  summary: ReadingSummary,
  positions: Positions,
  options: CheckOptions,
) {
  const colors = outputColors();
  const advice = options.showUnread ? "" : " (--show-unread lists them)";
  return [
    ...(options.showUnread ? unread.map((each) => unreadAsText(each, positions, colors)) : []),
    // The gravest come last, where a terminal leaves them in view.
    ...SEVERITIES.toReversed()
      .flatMap((severity) => findings.filter((finding) => finding.severity === severity))
      .map((finding) => findingAsText(finding, positions, colors)),
    `${colors.bold(tally(findings))}\n`,
    summaryAsText(summary, advice, positions),
    findings.length > 0 && colors.isColorSupported
      ? `${colors.dim(`Each code is explained in ${packagedFile(FINDINGS_PAGE)}`)}\n`
      : "",
  ].join("");
}
