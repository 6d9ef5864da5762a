import type { Registry } from "../../../core/registry";
import type { Span } from "../../../core/span";
import { libraries } from "../model/facts";
import { conditionsBetween, type Condition } from "../../../syntax/cpp/conditions-text";
import { withoutNamespace } from "../model/op-name";
import type { TorchOp } from "../model/op";

interface GuardedCall {
  readonly span: Span;
  /** Those inside its block. */
  readonly conditions: readonly Condition[];
  readonly text: string;
}

/** A C++ `def` or `impl` of the op under an `#if`. A branch that is turned off gives no facts, so this goes by text. */
export function findGuardedCall(op: TorchOp, method: "def" | "impl", registry: Registry): GuardedCall | undefined {
  const name = withoutNamespace(op.name).replaceAll(".", "\\.");
  const head = String.raw`\w+\.${method}\(\s*(?:TORCH_SELECTIVE_\w+\(\s*)?"(?:\w+::)?${name}`;
  const pattern = new RegExp(String.raw`^([ \t]*)${head}${method === "def" ? "[(]" : '"'}[^;{}#]*;`, "m");
  for (const { block } of registry.getAnywhere(libraries, op.namespace)) {
    const text = block && registry.text(block.body.file);
    const match = block && text ? pattern.exec(text.slice(block.body.start, block.body.end)) : null;
    if (!block || !text || !match) continue;
    const line = block.body.start + match.index;
    const span = { file: block.body.file, start: line + (match[1]?.length ?? 0), end: line + match[0].length };
    const conditions = conditionsBetween(text, block.body.start, span.start);
    if (conditions.length > 0) return { span, conditions, text };
  }
  return undefined;
}
