import type { Locate, OpTable, Place } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { symbolics, type Symbolic } from "../model/facts";
import { TARGETS } from "../model/opsets";
import { choose, finalSlots, gatherGroup } from "./table";

export interface OnnxTable extends OpTable {
  /** For each target opset, the symbolic that the exporter picks. */
  readonly opsets: Readonly<Record<string, ChosenSymbolic | null>>;
}

interface ChosenSymbolic extends Place, Pick<Symbolic, "function" | "layer"> {
  readonly registeredAt: number;
}

export function dump(registry: Registry, locate: Locate): OnnxTable[] {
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
