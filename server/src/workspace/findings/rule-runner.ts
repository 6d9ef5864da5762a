import { ensure, unique } from "../../core/collections";
import { faultOf, UserError } from "../../core/errors";
import { isBuiltIn, isOpTopic, type Fact, type Topic } from "../../core/fact";
import { grade, type Fault, type Finding } from "../../core/finding";
import type { Registry } from "../../core/registry";
import type { RuleSet } from "../../core/rule";
import type { FindingCode } from "./codes";
import { faultsInAnyBranch } from "./off-branches";
import type { Observer, Observing } from "../index/fact-index";

/** A finding with the fault that it was graded from. */
export interface GradedFault {
  readonly finding: Finding<FindingCode>;
  readonly fault: Fault;
}

interface TrackedSubject extends Observer {
  readonly ruleSet: RuleSet<FindingCode>;
  readonly key: string;
  readonly undo: (() => void)[];
}

interface RuleHost {
  /** A registry that records each look-up for whoever `observing()` gives, and tells them when its answer changes. */
  registry(observing: () => Observing | undefined): Registry;
  has(topic: Topic, key: string): boolean;
  log(message: string): void;
}

/**
 * Runs the rules on one subject at a time, such as an op or a namespace. A subject's findings are kept until a fact
 * that its rules asked for changes, so an edit rechecks only a few subjects.
 */
export class RuleRunner {
  private readonly subjects = new Map<RuleSet<FindingCode>, Map<string, TrackedSubject>>();
  private readonly ruleSetsByTopic = new Map<string, RuleSet<FindingCode>[]>();
  private readonly outdated = new Set<TrackedSubject>();
  private readonly graded = new Map<TrackedSubject, readonly GradedFault[]>();
  private readonly registry: Registry;
  private readonly definitionTopics: readonly Topic[];
  private current: Observing | undefined;

  constructor(
    ruleSets: readonly RuleSet<FindingCode>[],
    private readonly host: RuleHost,
  ) {
    for (const ruleSet of ruleSets) {
      for (const topic of ruleSet.topics) ensure(this.ruleSetsByTopic, topic.name, () => []).push(ruleSet);
    }
    this.definitionTopics = unique(ruleSets.flatMap(({ topics }) => topics)).filter(
      (topic) => isOpTopic(topic) && topic.role === "definition",
    );
    this.registry = host.registry(() => this.current);
  }

  /** Facts under this key came, changed or went. */
  touch(topic: Topic, key: string): void {
    for (const ruleSet of this.ruleSetsByTopic.get(topic.name) ?? []) {
      const subjects = ensure(this.subjects, ruleSet, () => new Map());
      const subject: TrackedSubject = subjects.get(key) ?? {
        ruleSet,
        key,
        undo: [],
        outdate: () => void this.outdated.add(subject),
      };
      subjects.set(key, subject);
      subject.outdate();
    }
  }

  outdateAll(): void {
    for (const subjects of this.subjects.values()) for (const subject of subjects.values()) subject.outdate();
  }

  all(): GradedFault[] {
    for (const subject of this.outdated) {
      this.recheck(subject);
      this.outdated.delete(subject);
    }
    return [...this.graded.values()].flat();
  }

  /**
   * A registration in a branch that is off, or outside the paths, may never be built together with a rival of its own kind.
   * It is still held against its op's definition.
   */
  private holds({ at, rival, op = "", ifSet }: Fault): boolean {
    if (at.scope.isContext) return false;
    if (!rival || (ifSet === undefined && !rival.fact.scope.isContext)) return true;
    const isDefinition = ({ span }: Fact) =>
      this.definitionTopics.some((topic) => this.registry.getAnywhere(topic, op).some((each) => each.span === span));
    return isBuiltIn(rival.fact) || (isDefinition(rival.fact) && !isDefinition(at));
  }

  private recheck(subject: TrackedSubject): void {
    const { ruleSet, key, undo } = subject;
    for (const release of undo.splice(0)) release();
    this.graded.delete(subject);
    if (!ruleSet.topics.some((topic) => this.host.has(topic, key))) return void this.subjects.get(ruleSet)?.delete(key);

    this.current = { observer: subject, undo };
    try {
      const faults = faultsInAnyBranch(ruleSet, key, this.registry, this.definitionTopics);
      const graded = faults
        .filter((fault) => this.holds(fault))
        .flatMap((fault) => {
          const finding = grade(fault);
          return finding ? [{ finding, fault }] : [];
        });
      if (graded.length > 0) this.graded.set(subject, graded);
    } catch (error) {
      if (error instanceof UserError) throw error;
      this.host.log(`internal error while checking ${key}: ${faultOf(error)}`);
    } finally {
      this.current = undefined;
    }
  }
}
