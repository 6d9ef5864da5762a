// A rule looks for one kind of fault in one subject, such as an op with all its registrations. A rule set says where the
// subjects come from and lists their rules. The lists of finding codes, SARIF and the docs' test all start from these.
import type { Fact, Topic } from "./fact";
import type { CodedFault, Fault, Severity } from "./finding";
import type { Registry } from "./registry";

export interface RuleDescription<Code extends string = string> {
  /** Such as `torch/duplicate-library`. It is also a heading in docs/findings.md. */
  readonly code: Code;
  /** The usual severity. A fault may name another. */
  readonly severity: Severity;
  /** One sentence on what is wrong. */
  readonly summary: string;
}

export interface Rule<Subject, Code extends string = string> extends RuleDescription<Code> {
  readonly check: (subject: Subject, registry: Registry) => Iterable<Fault>;
}

/** Declares a rule, and keeps its code as a literal type. */
export function rule<Subject, Code extends string>(definition: Rule<Subject, Code>): Rule<Subject, Code> {
  return definition;
}

/** Rules that share a subject. Each subject is checked alone, so an edit rechecks only those that looked at it. */
export interface RuleSet<Code extends string = string> {
  /** Each key of any of these topics is a subject. */
  readonly topics: readonly Topic[];
  readonly rules: readonly RuleDescription<Code>[];
  faults(key: string, registry: Registry): CodedFault<Code>[];
}

/** Rules about all that is known under one key. `gather` makes the subject once for all of them. */
export function forEachKey<Subject, Code extends string>(
  topics: readonly Topic[],
  gather: (key: string, registry: Registry) => Subject,
  rules: readonly Rule<Subject, Code>[],
): RuleSet<Code> {
  return { topics, rules, faults: (key, registry) => faultsOf(gather(key, registry), rules, registry) };
}

/** Rules about one fact at a time. */
export function forEachFact<F extends Fact, Code extends string>(
  topic: Topic<F>,
  rules: readonly Rule<F, Code>[],
): RuleSet<Code> {
  const faults = (key: string, registry: Registry) =>
    registry.get(topic, key).flatMap((fact) => faultsOf(fact, rules, registry));
  return { topics: [topic], rules, faults };
}

/** Rules about the facts that one topic has under one key, in load order. */
export function forEachGroup<F extends Fact, Code extends string>(
  topic: Topic<F>,
  rules: readonly Rule<readonly F[], Code>[],
): RuleSet<Code> {
  return forEachKey([topic], (key, registry) => registry.get(topic, key), rules);
}

/** A `gather` for rules that take the key itself as their subject. */
export function itself(key: string): string {
  return key;
}

function faultsOf<Subject, Code extends string>(
  subject: Subject,
  rules: readonly Rule<Subject, Code>[],
  registry: Registry,
): CodedFault<Code>[] {
  const faults: CodedFault<Code>[] = [];
  for (const { code, severity, check } of rules) {
    for (const fault of check(subject, registry)) faults.push({ ...fault, code, severity: fault.severity ?? severity });
  }
  return faults;
}
