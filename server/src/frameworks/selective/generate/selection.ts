import type { Registry } from "../../../core/registry";
import { kernelChooser, type KernelChoice } from "../dispatch/choice";
import { mention } from "../model/graph";
import { sortedPairs, type Pair } from "../model/pairs";
import type { Model } from "../read/model";

export interface KernelSelection {
  /** Sorted, and without repeats. */
  readonly pairs: readonly Pair[];
  /** One sentence for each node that adds nothing. */
  readonly leftOut: readonly string[];
  /** One sentence for each node, entry or default that asks for one of the `explained` ops. */
  readonly explanations: readonly string[];
}

const FUNCTION_CALL: KernelChoice = {
  kind: "left out",
  reason: "it calls a library function by name, and only that function's own nodes are selected",
};

export function select(
  models: readonly Model[],
  defaults: readonly Pair[],
  explained: readonly string[],
  registry: Registry,
): KernelSelection {
  const choose = kernelChooser(registry);
  const selected = new Set<Pair>();
  const leftOut: string[] = [];
  const needs = new Map(explained.map((op) => [op, new Array<string>()]));
  const add = (pair: Pair, asker: () => string) => {
    selected.add(pair);
    needs.get(pair.op)?.push(`${asker()} needs ${pair.op} with ${pair.className || "no kernel"}.`);
  };

  for (const { name, graph, pairs = [] } of models) {
    for (const pair of pairs) add(pair, () => `${name}: An entry`);
    const functions = new Set(graph?.functions);
    for (const node of graph?.nodes ?? []) {
      const found = choose(node);
      const choice = found.kind === "left out" && functions.has(node.op) ? FUNCTION_CALL : found;
      if (choice.kind === "selected") {
        add(choice.pair, () => `${name}: The ${mention(node)}`);
      } else {
        leftOut.push(`${name}: Left out the ${mention(node)} (${node.op || "no op"}): ${choice.reason}.`);
        needs.get(node.op)?.push(`${name}: The ${mention(node)} needs ${node.op}, but is left out.`);
      }
    }
  }
  for (const pair of defaults) add(pair, () => "--default_ops");

  const explanations = [...needs].flatMap(([op, askers]) => (askers.length > 0 ? askers : [`Nothing needs ${op}.`]));
  return { pairs: sortedPairs(selected), leftOut, explanations };
}
