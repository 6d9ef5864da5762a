import type { FactSink } from "../../../../core/fact";
import { spanKey, type Span } from "../../../../core/span";
import { spanOf, type Code, type TokenRange } from "../../../../syntax/cpp/parse/code";
import type { MethodCall } from "../../../../syntax/cpp/parse/expression";
import { flowAt } from "../../../../syntax/cpp/parse/flow";
import { UNRESOLVED_NAMESPACE, type CppBlock } from "../../model/facts";
import type { Site, TargetLibrary } from "../register";

/** A ROCm build compiles the `.hip` form of a file in place of the `.cu` one, under the same dispatch key. */
const [FOR_CUDA, FOR_HIP] = [{ toolkit: "CUDA" }, { toolkit: "HIP" }];

/** A variable that holds a `torch::Library`, and the code in which it does. */
export interface LibraryVariable {
  readonly variable: string;
  readonly range: TokenRange;
  readonly library: TargetLibrary;
  /** Why nothing that is registered with it can be placed. */
  readonly unknown?: string;
  readonly stable?: boolean;
  readonly block?: CppBlock;
  /** The flow's body for a library that ends before its function does. */
  readonly lifetime?: string;
  /** Its code stands in a function that a static object calls. */
  readonly atLoad?: boolean;
}

export function siteAt(
  range: TokenRange,
  sink: FactSink,
  { library, lifetime, atLoad }: Partial<LibraryVariable> = {},
): Site {
  const { file } = range.code.unit;
  const flow = flowAt(range.code, range.from);
  // A namespace that the build supplies may be another in each file, so the file's registrations keep to themselves.
  const body = lifetime ?? (atLoad ? undefined : flow.body) ?? (isUnresolved(library) ? file : undefined);
  const alternatives = file.endsWith(".cu") ? FOR_CUDA : file.endsWith(".hip") ? FOR_HIP : undefined;
  return {
    sink,
    span: spanOf(range),
    flow: body === flow.body && !alternatives ? flow : { ...flow, body, alternatives },
  };
}

/** An object unregisters everything when it goes: a temporary at once, a variable with the braces around it. */
export function lifetimeOf(code: Code, at: number, isVariable: boolean): string | undefined {
  const end = isVariable ? code.parent(at) : at;
  const body = code.functionAround(at);
  return body < 0 || end === body ? undefined : spanKey(spanOf(code.range(end, end + 1)));
}

export function isUnresolved(library: TargetLibrary | undefined): boolean {
  return UNRESOLVED_NAMESPACE.test(library?.namespace ?? "");
}

/** The span of tokens that the user's own code delimits, so that an edit of it touches no other use of a macro. */
export function ownSpan({ code, from, to }: TokenRange): Span | undefined {
  const crosses = (inside: number, outside: number) => {
    const use = code.tokens[inside]?.expansion?.use;
    return use !== undefined && use === code.tokens[outside]?.expansion?.use;
  };
  return crosses(from, from - 1) || crosses(to - 1, to) ? undefined : spanOf(code.range(from, to));
}

/** One link of a chain, with the dot before it. */
export function linkRemoval({ code, from, to }: MethodCall): Span | undefined {
  return ownSpan(code.range(from - 1, to));
}
