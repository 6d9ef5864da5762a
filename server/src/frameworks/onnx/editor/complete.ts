import { unique } from "../../../core/collections";
import type { Completion, TextCursor } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { definedOps } from "../../torch/model/known-ops";
import { onnxCatalog } from "../model/catalog";
import { symbolicNameOf, withDefaultDomain } from "../model/names";
import { opsetsLabel } from "../model/opsets";

const OPEN_NAME = /([\w.]+)\(\s*(?:(?:symbolic_)?name\s*=\s*)?["']([\w:]*)$/;
const LOOK_BACK = 300;

/** Op names, in the name argument of a call that registers or unregisters a symbolic. */
export function complete({ file, text, offset }: TextCursor, registry: Registry): Completion | undefined {
  if (!file.endsWith(".py")) return undefined;
  const [, callee, typed] = OPEN_NAME.exec(text.slice(Math.max(0, offset - LOOK_BACK), offset)) ?? [];
  if (callee === undefined || typed === undefined || !takesSymbolicName(callee, text)) return undefined;

  const prefix = /^\w*::/.exec(withDefaultDomain(typed))?.[0] ?? "";
  const catalog = registry.catalog(onnxCatalog);
  const builtIn = catalog?.names().filter((name) => name.startsWith(prefix) && !name.startsWith("onnx::")) ?? [];
  const items = unique([...definedOps(prefix, registry).map(symbolicNameOf), ...builtIn]).map((name) => {
    const opsets = catalog?.symbolics(name).flatMap((symbolic) => symbolic.opsets) ?? [];
    return {
      label: typed.startsWith("::") ? name.slice("aten".length) : name,
      detail: opsets.length > 0 ? `built in at ${opsetsLabel(opsets)}` : undefined,
    };
  });
  return { start: offset - typed.length, items };
}

function takesSymbolicName(callee: string, text: string): boolean {
  if (/(register_custom_op_symbolic|onnx_symbolic)$/.test(callee)) return true;
  if (/\bregistry\.(un)?register$/.test(callee)) return text.includes("torch.onnx");
  const aliases = text.matchAll(/\b(\w+)\s*=\s*(?:\w+\.)?partial\(\s*[\w.]*onnx_symbolic\b|_symbolic\s+as\s+(\w+)/g);
  return [...aliases].some(([, partial, imported]) => callee === (partial ?? imported));
}
