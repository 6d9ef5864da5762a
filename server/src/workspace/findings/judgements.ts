import { ensure } from "../../core/collections";
import { faultOf, UserError } from "../../core/errors";
import type { Topic } from "../../core/fact";
import { grade, type Fault, type Finding } from "../../core/finding";
import type { Registry } from "../../core/registry";
import type { RuleSet } from "../../core/rule";
import type { FindingCode } from "./codes";
import type { Observer, Observing } from "../index/fact-index";

/** A finding with the fault that it was graded from. */
export interface Verdict {
  readonly finding: Finding<FindingCode>;
  readonly fault: Fault;
}

interface Subject extends Observer {
  readonly ruleSet: RuleSet<FindingCode>;
  readonly key: string;
  readonly undo: (() => void)[];
}

interface Court {
  /** A registry whose look-ups tell `observing()` when their answers change, for as long as that gives something. */
  registry(observing: () => Observing | undefined): Registry;
  has(topic: Topic, key: string): boolean;
  log(message: string): void;
}

/** Keeps each subject's findings until something that its rules looked at changes. */
export class Judgements {
  private readonly subjects = new Map<RuleSet<FindingCode>, Map<string, Subject>>();
  private readonly ruleSetsByTopic = new Map<string, RuleSet<FindingCode>[]>();
  private readonly outdated = new Set<Subject>();
  private readonly verdicts = new Map<Subject, readonly Verdict[]>();
  private readonly registry: Registry;
  private current: Observing | undefined;

  constructor(
    ruleSets: readonly RuleSet<FindingCode>[],
    private readonly court: Court,
  ) {
    for (const ruleSet of ruleSets) {
      for (const topic of ruleSet.topics) ensure(this.ruleSetsByTopic, topic.name, () => []).push(ruleSet);
    }
    this.registry = court.registry(() => this.current);
  }

  touch(topic: Topic, key: string): void {
    for (const ruleSet of this.ruleSetsByTopic.get(topic.name) ?? []) {
      const subjects = ensure(this.subjects, ruleSet, () => new Map());
      const subject: Subject = subjects.get(key) ?? {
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

  all(): Verdict[] {
    for (const subject of this.outdated) {
      this.rejudge(subject);
      this.outdated.delete(subject);
    }
    return [...this.verdicts.values()].flat();
  }

  private rejudge(subject: Subject): void {
    const { ruleSet, key, undo } = subject;
    for (const release of undo.splice(0)) release();
    this.verdicts.delete(subject);
    if (!ruleSet.topics.some((topic) => this.court.has(topic, key)))
      return void this.subjects.get(ruleSet)?.delete(key);

    this.current = { observer: subject, undo };
    try {
      const verdicts = ruleSet.faults(key, this.registry).flatMap((fault) => {
        const finding = grade(fault);
        return finding ? [{ finding, fault }] : [];
      });
      if (verdicts.length > 0) this.verdicts.set(subject, verdicts);
    } catch (error) {
      if (error instanceof UserError) throw error;
      this.court.log(`internal error while judging ${key}: ${faultOf(error)}`);
    } finally {
      this.current = undefined;
    }
  }
}
