import type { CoverageCell, CoverageRow } from "../../../core/answers/coverage";
import { isBuiltIn, placeOf } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { coveredOps } from "../../torch/dispatch/coverage";
import { gatherOp } from "../../torch/model/op";
import { doubts } from "../editor/describe";
import { sourceOf } from "../editor/translations";
import { EXPORTER_NAMES, exportersIn } from "../model/exporters";
import { symbolics, translations } from "../model/facts";
import { groupFor } from "../model/ops";
import { opsetsLabel } from "../model/opsets";
import { loweringBefore, loweringWithout, type Lowering } from "./lowering";
import { finalSlots, servedTargets } from "./table";
import { mainTranslation } from "./translation-table";

const CELLS = { dynamo: translationCell, torchscript: symbolicCell };
const STATES = { decomposes: "inherited", raises: "none", unknown: "unknown" } as const;

/** Once the files register any ONNX function, a cell for each exporter. The column `ONNX` is the default one's. */
export function coverage(registry: Registry): CoverageRow[] {
  if (registry.keys(symbolics).length + registry.keys(translations).length === 0) return [];
  const [first, second] = exportersIn(registry);
  return coveredOps(registry).map((op) => ({
    op,
    builtIn: false,
    cells: { ONNX: CELLS[first](op, registry), [`ONNX-${EXPORTER_NAMES[second]}`]: CELLS[second](op, registry) },
  }));
}

function translationCell(name: string, registry: Registry): CoverageCell {
  const op = gatherOp(name, registry);
  const before = loweringBefore(op, registry);
  const translation = before ? undefined : mainTranslation(name, registry);
  if (!translation) return loweringCell(before ?? loweringWithout(op, registry));
  return isBuiltIn(translation)
    ? { state: "inherited", how: "native", detail: `${translation.function}, from ${sourceOf(translation)}` }
    : { state: "own", how: "native", detail: translation.function, link: translation.span };
}

function loweringCell({ how, clause }: Lowering): CoverageCell {
  return { state: STATES[how], how, reason: `The export ${clause}.` };
}

function symbolicCell(op: string, registry: Registry): CoverageCell {
  const group = groupFor(op, registry);
  const served = servedTargets(finalSlots(group));
  const own = served.filter(({ symbolic }) => !isBuiltIn(symbolic));
  const newest = own.at(-1)?.symbolic;
  if (newest) return { state: "own", detail: opsetsLabel(own.map(({ target }) => target)), link: placeOf(newest) };
  if (served.length > 0)
    return { state: "inherited", detail: `built-in, ${opsetsLabel(served.map(({ target }) => target))}` };
  return { state: doubts(group, registry).length > 0 ? "unknown" : "none" };
}
