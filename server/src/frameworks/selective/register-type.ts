import { indentationAt, insertAt, type Fix } from "../../core/edit";
import type { Registry } from "../../core/registry";
import { sameSpan } from "../../core/span";
import { specName } from "../tensorflow/dtypes";
import { kernels, type Kernel } from "../tensorflow/facts";
import { lookUpKernel, type KernelQuery } from "../tensorflow/lookup";
import { gatherOp, type Op } from "../tensorflow/op";
import { overlapsOf } from "../tensorflow/overlap";
import { isFeasible } from "../tensorflow/support";

/** Repeats the statement that registers the op for a neighbouring type, where the copy is sure to serve the query. */
export function registeringType(op: Op, query: KernelQuery, registry: Registry): Fix[] {
  for (const kernel of op.kernels.toReversed()) {
    const { statement, scope } = kernel;
    if (!statement || scope.off !== undefined) continue;
    for (const { attr, kind, values } of kernel.constraints) {
      const [wanted] = query.attrs.get(attr)?.values ?? [];
      if (kind !== "type" || values.length !== 1 || typeof wanted !== "string") continue;
      const change = { attr, from: String(values[0]), to: wanted };
      if (lookUpKernel([retyped(kernel, change)], query).outcome !== "found") continue;

      const { file, start, end } = statement.span;
      const text = registry.text(file) ?? "";
      const copy = respelled(text.slice(start, end).replaceAll("\r\n", "\n"), change);
      if (copy === undefined || !copiesSafely(kernel, change, registry)) continue;
      const edit = insertAt(file, end, `\n${indentationAt(text, start)}${copy}`);
      return [{ title: `Register ${op.name} for ${specName(wanted)}`, edits: [edit] }];
    }
  }
  return [];
}

interface Change {
  readonly attr: string;
  readonly from: string;
  readonly to: string;
}

function retyped(kernel: Kernel, { attr, to }: Change): Kernel {
  const constraints = kernel.constraints.map((each) => (each.attr === attr ? { ...each, values: [to] } : each));
  return { ...kernel, constraints };
}

/** One statement may register for several ops, and the copy must be neither dead nor a duplicate for any of them. */
function copiesSafely({ statement }: Kernel, change: Change, registry: Registry): boolean {
  const made = registry
    .keys(kernels)
    .flatMap((name) => registry.get(kernels, name))
    .filter((kernel) => statement && kernel.statement && sameSpan(kernel.statement.span, statement.span));
  if (made.length !== statement?.registrations) return false;
  return made.every((kernel) => {
    const op = gatherOp(kernel.op, registry);
    const copy = retyped(kernel, change);
    const changesThatAttrAlone =
      kernel.constraints.some(({ attr }) => attr === change.attr) &&
      copy.constraints.every(({ values }) => !values.includes(change.from));
    const collides = [...overlapsOf([...op.kernels, copy])].some(({ later }) => later === copy);
    return changesThatAttrAlone && !collides && isFeasible(copy, op.definition?.opDef);
  });
}

const CPP_NAMES: Readonly<Record<string, string>> = {
  DT_FLOAT: "float",
  DT_DOUBLE: "double",
  DT_BOOL: "bool",
  DT_HALF: "Eigen::half",
  DT_STRING: "::tensorflow::tstring",
  DT_RESOURCE: "::tensorflow::ResourceHandle",
  DT_VARIANT: "::tensorflow::Variant",
};

/** Undefined where the statement does not spell the type in a way that is known. */
function respelled(statement: string, { from, to }: Change): string | undefined {
  if (/^TF_CALL_\w+/.test(statement)) return statement.replace(/^\w+/, `TF_CALL_${specName(to)}`);
  const word = CPP_NAMES[from]?.replace(/.*::/, "") ?? specName(from);
  const spelling = new RegExp(
    String.raw`(?<![\w":])(?:(?:::)?(?:tensorflow|Eigen|std)::)?${word}(?:_t)?(?![\w"])`,
    "g",
  );
  const copy = statement.replace(spelling, CPP_NAMES[to] ?? `::tensorflow::${specName(to)}`);
  return copy === statement ? undefined : copy;
}
