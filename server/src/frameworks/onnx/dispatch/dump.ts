import type { Locate } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { symbolics } from "../model/facts";
import { TARGETS } from "../model/opsets";
import { choose, finalSlots, gatherGroup } from "./table";

export function dump(registry: Registry, locate: Locate): unknown[] {
  return registry.keys(symbolics).map((op) => {
    const slots = finalSlots(gatherGroup(op, registry));
    const opsets = TARGETS.map((target) => {
      const choice = choose(slots, target);
      if (!choice) return [target, null] as const;
      const { symbolic, registeredAt } = choice;
      return [
        target,
        { function: symbolic.function, registeredAt, layer: symbolic.layer, ...locate(symbolic) },
      ] as const;
    });
    return { op, opsets: Object.fromEntries(opsets) };
  });
}
