import { isBuiltIn, placeOf } from "../../../core/fact";
import type { CoverageCell, CoverageRow } from "../../../core/coverage";
import type { Registry } from "../../../core/registry";
import { coveredOps } from "../../torch/dispatch/coverage";
import { doubts } from "../editor/describe";
import { symbolics, translations } from "../model/facts";
import { groupFor } from "../model/ops";
import { opsetsLabel } from "../model/opsets";
import { finalSlots, servedTargets } from "./table";
import { translationRows, translationsOf } from "./translation-table";

/** An ONNX cell for each of the dispatcher's rows, once the files register any function for either exporter. */
export function coverage(registry: Registry): CoverageRow[] {
  const [names, targets] = [registry.keys(symbolics), registry.keys(translations)];
  if (names.length + targets.length === 0) return [];
  return coveredOps(registry).map((op) => ({ op, builtIn: false, cells: { ONNX: cellOf(op, registry) } }));
}

function cellOf(op: string, registry: Registry): CoverageCell {
  const group = groupFor(op, registry);
  const served = servedTargets(finalSlots(group));
  const own = served.filter(({ symbolic }) => !isBuiltIn(symbolic));
  const newest = own.at(-1)?.symbolic;
  if (newest) return { state: "own", detail: opsetsLabel(own.map(({ target }) => target)), link: placeOf(newest) };
  const translation = translationRows(translationsOf(op, registry))[0]?.translation;
  if (translation) return { state: "own", detail: translation.function, link: translation.span };
  if (served.length > 0)
    return { state: "inherited", detail: `built-in, ${opsetsLabel(served.map(({ target }) => target))}` };
  return { state: doubts(group, registry).length > 0 ? "unknown" : "none" };
}
