// What changed in the functions that export an op: the TorchScript exporter's symbolics, and the default one's translations.
import {
  mapSides,
  replacement,
  unlessInTests,
  unlessUnread,
  type Comparison,
  type OpChange,
  type Sides,
} from "../../../core/answers/change";
import { groupBy, unique } from "../../../core/collections";
import { placeOf, type Fact } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { isShipped } from "../../torch/model/op";
import { onnxCatalog } from "../model/catalog";
import { symbolics, translations, UNREAD_TRANSLATION, unreadKey } from "../model/facts";
import { opsetsLabel } from "../model/opsets";
import { finalSlots, gatherGroup, servedTargets } from "./table";

export const comparison: Comparison = {
  ops: (registry) => [...registry.keys(symbolics), ...registry.keys(translations)],
  between: (registries) => (op) => [...symbolicChanges(op, registries), ...translationChanges(op, registries)],
};

function symbolicChanges(op: string, registries: Sides<Registry>): OpChange[] {
  const served = mapSides(registries, (registry) => servedTargets(finalSlots(gatherGroup(op, registry))));
  const texts = mapSides(served, (side) => {
    const byFunction = [...groupBy(side, ({ symbolic }) => symbolic.function)];
    return (
      byFunction.map(([name, all]) => `${name} (${opsetsLabel(all.map(({ target }) => target))})`).join(", ") || null
    );
  });
  if (texts.before === texts.after) return [];
  const lost = served.before.flatMap(({ target }) =>
    served.after.some((each) => each.target === target) ? [] : target,
  );
  const consequence = lost.length > 0 ? ` An export at ${opsetsLabel(lost)} now finds none.` : "";
  const facts = mapSides(served, (side) => side.map(({ symbolic }) => symbolic));
  const change = changeOf("symbolic", texts, consequence, facts);
  return [unlessUnread(change, [unreadKey(op), unreadKey()], registries)];
}

function translationChanges(op: string, registries: Sides<Registry>): OpChange[] {
  const all = mapSides(registries, (registry) => {
    const accepted = registry.get(translations, op).filter(({ refusal }) => refusal === undefined);
    return accepted.some(isShipped) ? accepted.filter(isShipped) : accepted;
  });
  const texts = mapSides(all, (side) => {
    const names = side.map((each) => each.function + (each.introduced ? ` (from opset ${each.introduced})` : ""));
    return unique(names).sort().join(", ") || null;
  });
  if (texts.before === texts.after) return [];
  const builtIn = registries.after.catalog(onnxCatalog)?.translations(op.replace(/\.default$/, "")) ?? [];
  const consequence = all.after.length + builtIn.length === 0 ? " An export now finds none." : "";
  return [unlessUnread(changeOf("translation", texts, consequence, all), [UNREAD_TRANSLATION], registries)];
}

function changeOf(key: string, texts: Sides<string | null>, harm: string, facts: Sides<readonly Fact[]>): OpChange {
  const summary = replacement(`ONNX ${key}`, texts) + harm;
  const [span] = facts.after.flatMap((fact) => placeOf(fact) ?? []);
  const change: OpChange = { kind: "kernel", key, breaking: harm !== "", ...texts, summary, span };
  return unlessInTests(change, [...facts.before, ...facts.after]);
}
