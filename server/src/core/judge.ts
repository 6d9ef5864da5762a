import type { Topic } from "./fact";
import type { Fault } from "./finding";
import type { Registry } from "./registry";

export type Rule<Subject> = (subject: Subject, registry: Registry) => Iterable<Fault>;

/** Judges one subject at a time, so that an edit outdates only the subjects that looked at it. */
export interface Judge {
  /** Each key of any of these topics is a subject. */
  readonly topics: readonly Topic[];
  faults(key: string, registry: Registry): Fault[];
}

/** Gathers nothing, for rules that take the key as their subject. */
export function itself(key: string): string {
  return key;
}

export function judge<Subject>(
  topics: readonly Topic[],
  gather: (key: string, registry: Registry) => Subject,
  rules: readonly Rule<Subject>[],
): Judge {
  return {
    topics,
    faults(key, registry) {
      const subject = gather(key, registry);
      const faults: Fault[] = [];
      for (const rule of rules) for (const fault of rule(subject, registry)) faults.push(fault);
      return faults;
    },
  };
}
