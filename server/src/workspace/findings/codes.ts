import type { RuleDescription } from "../../core/rule";
import { FRAMEWORKS, type FrameworkCode } from "../../frameworks";
import { brokenCompileCommands } from "./rules/broken-compile-commands";
import { limit } from "./rules/limit";
import { separateTargets } from "./rules/separate-targets";
import { unbuiltSource } from "./rules/unbuilt-source";

/** These look at files and at other findings, and so belong to no framework's rule sets. */
const WORKSPACE_RULES = [separateTargets, unbuiltSource, limit, brokenCompileCommands];

/** The union of all finding codes. */
export type FindingCode = FrameworkCode | (typeof WORKSPACE_RULES)[number]["code"];

const ALL_RULES = [...FRAMEWORKS.flatMap(({ ruleSets }) => ruleSets.flatMap(({ rules }) => rules)), ...WORKSPACE_RULES];

/** What each rule says of itself, by its code. */
export const RULES: ReadonlyMap<FindingCode, RuleDescription<FindingCode>> = new Map(
  ALL_RULES.map(({ code, severity, summary }) => [code, { code, severity, summary }]),
);

export const CODES: readonly FindingCode[] = [...RULES.keys()];
