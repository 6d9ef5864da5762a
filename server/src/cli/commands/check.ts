import { Option, type Command } from "commander";
import { version } from "../../../../package.json";
import type { Unread } from "../../core/fact";
import { SEVERITIES, type Finding, type ReadingSummary, type Severity } from "../../core/finding";
import { FINDINGS_PAGE } from "../../render/code-link";
import { findingAsText, summaryAsText, tally, unreadAsText } from "../../render/findings-text";
import { findingsAsJson } from "../../render/json";
import type { Positions } from "../../render/positions";
import { findingsAsSarif } from "../../render/sarif";
import { RULES } from "../../workspace/findings/codes";
import { packagedFile } from "../../workspace/files/paths";
import { hasRegistrations } from "../../workspace/queries/ops";
import { summaryOf } from "../../workspace/queries/summary";
import { readWithinProject } from "../../workspace/read-project";
import { outputColors, print } from "../output";
import { addSourceOptions, pathsArgument, positionsIn, readSources, type SourceOptions } from "../source-options";

interface CheckOptions extends SourceOptions {
  readonly format: "text" | "json" | "sarif";
  readonly minSeverity: Severity;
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
    .option("--show-unread", "in text, also list the registrations that could not be evaluated");
  addSourceOptions(command).action(check);
}

async function check(paths: string[], options: CheckOptions): Promise<void> {
  const workspace = await readSources(paths, options, readWithinProject);
  const shown = SEVERITIES.slice(0, SEVERITIES.indexOf(options.minSeverity) + 1);
  const findings = workspace.findings().filter((finding) => shown.includes(finding.severity));
  const unread = workspace.unread();
  const summary = summaryOf(workspace);
  const positions = positionsIn(workspace);
  const formats = {
    text: () =>
      findings.length + summary.skipped.length > 0 || hasRegistrations(workspace)
        ? asText(findings, unread, summary, positions, options)
        : "No findings: no registration was found in these files.\n",
    json: () => findingsAsJson(findings, unread, summary, positions),
    sarif: () =>
      findingsAsSarif(findings, unread, positions, {
        version,
        rules: RULES,
        findingsPage: packagedFile(FINDINGS_PAGE),
      }),
  };
  if (findings.some((finding) => finding.severity === "error")) process.exitCode = 1;
  print(formats[options.format]());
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
