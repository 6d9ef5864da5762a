import { posix } from "node:path";
import { uniqueBy } from "../../../core/collections";
import type { Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { kernelChooser } from "../dispatch/choice";
import { graphFiles, listFiles, nodes, type ListFile, type NodeFact } from "../model/facts";
import { mention } from "../model/graph";
import { inserting, rewriting } from "../editor/list-edits";
import { DEFAULT_OPS, formatPair, parseDefaultOps, sortedPairs, squeezed, type Pair } from "../model/pairs";

const LIST_SUFFIXES = [".ops_list", "_ops_list.json", "_ops_list.txt"];

interface NeededPair {
  readonly pair: Pair;
  /** The first that needs it. */
  readonly node: NodeFact;
}

/** A list that lags behind its graph builds silently, and the graph then fails to import or run. */
export const missingEntry = rule({
  code: "ops-list/missing-entry",
  severity: "warning",
  summary: "A graph needs an op or a kernel that the ops list beside it lacks.",
  *check(file: string, registry: Registry) {
    const [graph] = registry.get(graphFiles, file);
    const lists = LIST_SUFFIXES.flatMap((suffix) => registry.get(listFiles, file.slice(0, -".pbtxt".length) + suffix));
    if (!graph || lists.length === 0) return;
    const needs = needsOf(file, graph.ops, registry);
    const defaults = parseDefaultOps(DEFAULT_OPS);
    const remaking = (list: ListFile): Fix => ({
      title: `Make the list again from ${posix.basename(file)}`,
      edits: [rewriting(list, sortedPairs([...needs.map(({ pair }) => pair), ...defaults]), registry)],
    });

    for (const list of lists.filter(({ problems }) => problems.length === 0)) {
      // The header keeps ops and classes apart, so a class that is listed for any op serves.
      const listed = [...list.entries, ...defaults];
      const ops = new Set(listed.map(({ op }) => op));
      const classes = new Set(["", ...listed.map(({ className }) => squeezed(className))]);
      const listName = posix.basename(list.span.file);
      for (const { pair, node } of needs) {
        if (ops.has(pair.op) && classes.has(squeezed(pair.className))) continue;
        yield {
          op: pair.op,
          at: node,
          span: node.opSpan,
          rival: { fact: list, message: "The list that lacks it." },
          message: `${listName} lacks ${formatPair(pair)}. The ${mention(node)} of ${posix.basename(file)} needs it.`,
          fixes: () => [
            { title: `Add the entry to ${listName}`, edits: [inserting(list, pair, registry)] },
            ...(graph.damaged ? [] : [remaking(list)]),
          ],
        };
      }
    }
  },
});

function needsOf(file: string, ops: readonly string[], registry: Registry): NeededPair[] {
  const choose = kernelChooser(registry);
  const needs = ops
    .flatMap((op) => registry.get(nodes, op).filter((node) => node.span.file === file && !node.damaged))
    .flatMap((node) => {
      const choice = choose(node);
      return choice.kind === "selected" ? [{ pair: choice.pair, node }] : [];
    });
  return uniqueBy(needs, ({ pair }) => formatPair(pair));
}
