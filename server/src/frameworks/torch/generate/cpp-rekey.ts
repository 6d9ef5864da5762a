import { indentationAt, insertAt, textAt, type Edit } from "../../../core/edit";
import type { CppCall } from "../model/facts";
import { withoutNamespace } from "../model/op-name";
import { fillsBlock, moveToBlock } from "./cpp-move";

/** The edits that register a C++ kernel for another key and leave the rest of its block as it is. */
export function rekeyCall(call: CppCall, op: string, key: string, text: string): Edit[] | undefined {
  const { block } = call;
  const enumerator = `c10::DispatchKey::${key}`;
  if (block.key !== undefined || block.stable) return moveToKey(call, key, text);
  if (call.key) return call.key.span && [{ span: call.key.span, text: enumerator }];
  if (call.gap && call.statement) {
    const impl = `${block.variable}.impl("${withoutNamespace(op)}", ${enumerator}, `;
    return [{ span: call.gap, text: `);\n${indentationAt(text, call.statement.start)}${impl}` }];
  }
  if (!call.function) return undefined;
  const { file, start, end } = call.function;
  return [insertAt(file, start, `torch::dispatch(${enumerator}, `), insertAt(file, end, ")")];
}

function moveToKey(call: CppCall, key: string, text: string): Edit[] | undefined {
  const { block, statement } = call;
  const head = { ...block, key };
  if (!call.key) {
    return block.keySpan && fillsBlock(call, text)
      ? [{ span: block.keySpan, text: key }]
      : moveToBlock(call, head, text);
  }
  const own = call.key.span;
  if (!own || !statement) return undefined;
  const [before, after] = [
    textAt(text, { ...statement, end: own.start }),
    textAt(text, { ...statement, start: own.end }),
  ];
  return moveToBlock(call, head, text, `${before}c10::DispatchKey::${key}${after}`);
}
