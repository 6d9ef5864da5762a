import { editableSpan, visibleSpan, type SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import type { TensorFlowDefinition, SpecRepair, SpecProblem } from "../model/facts";
import {
  buildOpDef,
  camelCaseOpName,
  refuseOpName,
  SPEC_METHODS,
  type BuilderCall,
  type BuiltOpDef,
} from "./definition";
import type { SpecError } from "./scanner";

/** A builder call with the places where it was written. */
export interface WrittenCall extends Omit<BuilderCall, "text"> {
  readonly text?: SourceString;
  /** What to underline where the text has no place of its own. */
  readonly span: Span;
  /** The whole call from its dot, where it can be deleted. */
  readonly callSpan?: Span;
}

/** Each repair is tried out by building the op again, which is worth doing for only so many faults. */
const MAX_REPAIRED_PROBLEMS = 20;

/** The OpDef of a chain, and its faults placed in the source. */
export function defineOp(
  name: SourceString,
  written: readonly WrittenCall[],
): Pick<TensorFlowDefinition, "opDef" | "incomplete" | "lacksShapeFunction" | "problems" | "attrSpecs"> {
  const calls = written.map(({ method, text, version }) => ({ method, text: text?.value, version }));
  const built = buildOpDef(name.value, calls);
  const mends = (changed: readonly BuilderCall[]) => isBetter(buildOpDef(name.value, changed), built);

  const problems = built.refusals.flatMap(({ call, refusal }, rank): SpecProblem[] => {
    const at = written[call];
    if (!at) return [];
    const { start, end } = refusal.place;
    const span = at.text ? (start < end ? visibleSpan(at.text, start, end) : visibleSpan(at.text)) : at.span;
    const repairs = rank < MAX_REPAIRED_PROBLEMS ? repairsFor(refusal, at, call, calls, mends) : [];
    return [{ message: refusal.message, span, repairs }];
  });
  const badName = refuseOpName(name.value);
  if (badName !== undefined) {
    const better = camelCaseOpName(name.value);
    const repairs: SpecRepair[] = refuseOpName(better)
      ? []
      : [{ kind: "rename-op", title: `Rename the op to ${better}`, name: better }];
    problems.unshift({ message: badName, span: visibleSpan(name), repairs });
  }

  const hasUnread = calls.some(({ method, text }) => text === undefined && SPEC_METHODS.includes(method));
  return {
    opDef: built.opDef,
    attrSpecs: built.attrCalls.flatMap((call) => written[call]?.text ?? []),
    ...((hasUnread || problems.length > 0) && { incomplete: true }),
    ...(!calls.some(({ method }) => method === "SetShapeFn") && { lacksShapeFunction: true }),
    ...(problems.length > 0 && { problems }),
  };
}

function repairsFor(
  { rewrites, missingAttr }: SpecError,
  { method, text, callSpan }: WrittenCall,
  call: number,
  calls: readonly BuilderCall[],
  mends: (changed: readonly BuilderCall[]) => boolean,
): SpecRepair[] {
  const repairs: SpecRepair[] = [];
  for (const rewrite of rewrites) {
    const span = text && editableSpan(text, rewrite.start, rewrite.end);
    // The text goes into a C++ literal as it is.
    if (!span || /["\\\n]/.test(rewrite.text)) continue;
    const [before, old, after] = [
      text.value.slice(0, rewrite.start),
      text.value.slice(rewrite.start, rewrite.end),
      text.value.slice(rewrite.end),
    ];
    if (!mends(calls.with(call, { method, text: before + rewrite.text + after }))) continue;
    repairs.push({ kind: "replace", title: titleOf(old, rewrite.text), span, text: rewrite.text });
  }
  if (missingAttr !== undefined && mends([...calls, { method: "Attr", text: missingAttr }])) {
    repairs.push({ kind: "declare-attr", title: `Declare the attr "${missingAttr}"`, spec: missingAttr });
  }
  const isRepeat = calls
    .slice(0, call)
    .some((other) => other.method === method && (!SPEC_METHODS.includes(method) || other.text === text?.value));
  if (isRepeat && callSpan && mends(calls.toSpliced(call, 1))) {
    repairs.push({ kind: "replace", title: `Remove this ${method} call`, span: callSpan, text: "" });
  }
  return repairs;
}

function isBetter(changed: BuiltOpDef, original: BuiltOpDef): boolean {
  const known = new Set(original.refusals.map(({ refusal }) => refusal.message));
  return (
    changed.refusals.length < original.refusals.length &&
    changed.refusals.every(({ refusal }) => known.has(refusal.message))
  );
}

function titleOf(old: string, text: string): string {
  if (text === "") return old.trim() === "" ? "Remove the white space" : `Remove "${old.trim()}"`;
  if (text.trim() === old) return "Indent the line";
  return old === "" ? `Insert "${text.trim()}"` : `Change "${old}" to "${text}"`;
}
