import { indentationAt, insertAt, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { sameSpan } from "../../../core/span";
import { cppTypeOf } from "../../tensorflow/model/cpp-names";
import { specName } from "../../tensorflow/model/dtypes";
import type { TensorFlowKernel } from "../../tensorflow/model/facts";
import { lookUpKernel, type KernelQuery } from "../../tensorflow/dispatch/lookup";
import { allKernels, gatherOp, type TensorFlowOp } from "../../tensorflow/model/op";
import { overlapsOf } from "../../tensorflow/dispatch/overlap";
import { spellKernel } from "../../tensorflow/model/spell";
import { isFeasible } from "../../tensorflow/model/support";

/** How a new kernel differs from the one that it is copied from: `T` is `half` and not `float`, for example. */
interface TypeChange {
  readonly attr: string;
  readonly from: string;
  readonly to: string;
}

/** The fix for a node with no kernel: copies a kernel that differs from the node in one type, and changes that type. */
export function registeringType(op: TensorFlowOp, query: KernelQuery, registry: Registry): Fix[] {
  for (const kernel of op.kernels.toReversed()) {
    const { statement, scope } = kernel;
    const change = statement && scope.off === undefined && changeThatServes(kernel, query);
    if (!change || !isSound(kernel, change, registry)) continue;
    const { file, start, end } = statement.span;
    const text = registry.text(file) ?? "";
    const source = text.slice(start, end).replaceAll("\r\n", "\n");
    const copy = canRepeatStatement(kernel, change, registry) ? respelled(source, change) : source;
    const added =
      copy === source
        ? spellKernel({ ...retyped(kernel, change), className: respelled(kernel.className, change) })
        : copy;
    const edit = insertAt(file, end, `\n${indentationAt(text, start)}${added}`);
    return [{ title: `Register ${op.name} for ${specName(change.to)}`, edits: [edit] }];
  }
  return [];
}

function changeThatServes(kernel: TensorFlowKernel, query: KernelQuery): TypeChange | undefined {
  return kernel.constraints
    .filter(({ kind, values }) => kind === "type" && values.length === 1)
    .map(({ attr, values }) => ({ attr, from: String(values[0]), to: String(query.attrs.get(attr)?.values[0]) }))
    .find((change) => lookUpKernel([retyped(kernel, change)], query).outcome === "found");
}

function retyped(kernel: TensorFlowKernel, { attr, to }: TypeChange): TensorFlowKernel {
  const constraints = kernel.constraints.map((each) => (each.attr === attr ? { ...each, values: [to] } : each));
  return { ...kernel, constraints };
}

/** Whether respelling the type changes that attr alone, and gives a kernel that is neither dead nor a duplicate. */
function isSound(kernel: TensorFlowKernel, change: TypeChange, registry: Registry): boolean {
  const op = gatherOp(kernel.op, registry);
  const copy = retyped(kernel, change);
  return (
    kernel.constraints.some(({ attr }) => attr === change.attr) &&
    copy.constraints.every(({ values }) => !values.includes(change.from)) &&
    isFeasible(copy, op.definition?.opDef) &&
    overlapsOf([...op.kernels, copy]).every(({ later }) => later !== copy)
  );
}

/** One statement may register for several ops, and its copy must be sound for all of them. */
function canRepeatStatement({ statement }: TensorFlowKernel, change: TypeChange, registry: Registry): boolean {
  const made = allKernels(registry).filter(
    (kernel) => statement && kernel.statement && sameSpan(kernel.statement.span, statement.span),
  );
  return made.length === statement?.registrations && made.every((kernel) => isSound(kernel, change, registry));
}

function respelled(code: string, { from, to }: TypeChange): string {
  if (/^TF_CALL_\w+/.test(code)) return code.replace(/^\w+/, `TF_CALL_${specName(to)}`);
  const word = cppTypeOf(from).replace(/.*::|_t$/g, "");
  const spelling = new RegExp(
    String.raw`(?<![\w":])(?:::)?(?:(?:tensorflow|Eigen|std)::)?${word}(?:_t)?(?![\w"])`,
    "g",
  );
  return code.replace(spelling, cppTypeOf(to));
}
