// A branch such as `#ifdef USE_FOO` is off only because nothing tells us of that macro, and some build turns it on. So each
// op with registrations in such a branch is checked once more, as if the macro were set.
import { ensure, unique } from "../../core/collections";
import type { Fact, Topic } from "../../core/fact";
import type { Registry } from "../../core/registry";

const switchedOn = new WeakMap<Fact, Fact>();

export function macrosHiding(topics: readonly Topic[], key: string, registry: Registry): string[] {
  const hidden = topics.flatMap((topic) =>
    registry.getAnywhere(topic, key).filter(({ scope }) => scope.off !== undefined),
  );
  return unique(hidden.flatMap(({ scope }) => scope.off ?? []));
}

/** The registry with the macro's branches on, and their `#else` branches off. */
export function withMacroSet(registry: Registry, macro: string): Registry {
  const get = <F extends Fact>(topic: Topic<F>, key: string) =>
    registry.getAnywhere(topic, key).flatMap((fact): F[] => {
      const { scope } = fact;
      if (scope.off !== macro) return scope.off === undefined && scope.assumes !== macro ? [fact] : [];
      return [
        ensure(switchedOn, fact, () => ({
          ...fact,
          scope: { ...scope, off: undefined, only: undefined, ifSet: macro },
        })) as F,
      ];
    });
  return { ...registry, get };
}
