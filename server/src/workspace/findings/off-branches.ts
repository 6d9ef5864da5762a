// A branch such as `#ifdef USE_FOO` is off only because nothing tells us of that macro, and some build turns it on. So each
// op with registrations in such a branch is checked once more, as if the macro were set.
import { ensure } from "../../core/collections";
import type { Fact, Topic } from "../../core/fact";
import type { CodedFault } from "../../core/finding";
import type { Registry } from "../../core/registry";
import type { RuleSet } from "../../core/rule";

const switchedOn = new WeakMap<Fact, Fact>();

/** A subject's faults as it stands, and those that setting one macro would add. `definitionTopics` are those of op definitions. */
export function faultsInAnyBranch<Code extends string>(
  ruleSet: RuleSet<Code>,
  key: string,
  registry: Registry,
  definitionTopics: readonly Topic[],
): CodedFault<Code>[] {
  const faults = ruleSet.faults(key, registry);
  const macros = new Set<string>();
  for (const topic of [...ruleSet.topics, ...definitionTopics]) {
    for (const { scope } of registry.getAnywhere(topic, key))
      if (scope.off !== undefined && !scope.mixesBranches) macros.add(scope.off);
  }
  if (macros.size === 0) return faults;

  // What is always there is at fault too, if it does not fit a definition that only the macro brings.
  const isDefined = definitionTopics.some((topic) => registry.get(topic, key).length > 0);
  const isAdded = ({ at, code }: CodedFault) =>
    at.scope.isSwitchedOn || (!isDefined && !faults.some((known) => known.code === code && known.at.span === at.span));
  const added = [...macros].flatMap((ifSet) =>
    ruleSet
      .faults(key, withMacroSet(registry, ifSet))
      .filter((fault) => fault.severity !== "hint" && isAdded(fault))
      .map((fault) => ({ ...fault, ifSet })),
  );
  return [...faults, ...added];
}

/** The registry with the macro's branches on, and their `#else` branches off. */
function withMacroSet(registry: Registry, macro: string): Registry {
  const get = <F extends Fact>(topic: Topic<F>, key: string) =>
    registry.getAnywhere(topic, key).flatMap((fact): F[] => {
      const { scope } = fact;
      if (scope.off !== macro || scope.mixesBranches)
        return scope.off === undefined && scope.assumes !== macro ? [fact] : [];
      return [
        ensure(switchedOn, fact, () => ({
          ...fact,
          scope: { ...scope, off: undefined, only: undefined, isSwitchedOn: true },
        })) as F,
      ];
    });
  return { ...registry, get };
}
