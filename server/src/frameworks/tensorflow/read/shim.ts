import type { TokenRange } from "../../../syntax/cpp/parse/code";
import type { Expression } from "../../../syntax/cpp/parse/expression";
import type { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import { typeText } from "../../../syntax/cpp/names/type-text";

// An op that serves TensorFlow and TensorFlow Lite alike is a class whose static functions give its name and specs.
// Its kernel is `TfOpKernel<ThatClass>`, or a class derived from that, which forwards them.

const WRAPPED = String.raw`\bTfOpKernel\s*<\s*(?:::)?([\w:]+)`;
const DERIVED = new RegExp(String.raw`\b(?:class|struct)\s+(\w+)[^;{}]{1,200}?${WRAPPED}`, "g");

/** The call of a static function of the op behind a shim kernel. Undefined where `kernel` is no such class. */
export function shimCall(kernel: TokenRange, name: string): Expression | undefined {
  const type = typeText(kernel, () => false);
  const wrapped = new RegExp(WRAPPED).exec(type)?.[1] ?? wrappedBy(type.replace(/<.*/, "").replace(/.*::/, ""), kernel);
  if (wrapped === undefined) return undefined;
  const { code, from, to } = kernel;
  const callee: Expression = { code, from, to, kind: "name", path: [...wrapped.split("::"), name], typeArguments: [] };
  return { code, from, to, kind: "call", callee, args: [] };
}

function wrappedBy(className: string, { code }: TokenRange): string | undefined {
  return code.unit.findInFiles((file) => file.derived(shimKernelsIn).get(className));
}

function shimKernelsIn({ text }: SourceFile): ReadonlyMap<string, string> {
  const matches = text.includes("TfOpKernel") ? [...text.matchAll(DERIVED)] : [];
  return new Map(matches.map(([, kernel = "", wrapped = ""]) => [kernel, wrapped]));
}
