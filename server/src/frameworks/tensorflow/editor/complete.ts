import { unique } from "../../../core/collections";
import { lineStart } from "../../../core/edit";
import type { Completion, TextCursor } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { isCpp } from "../../../syntax/cpp/file-names";
import { languageOf } from "../../../syntax/half-typed";
import { cppTypeOf, DEVICE_CONSTANTS } from "../model/cpp-names";
import { typingAt, type OpenRegistration } from "./cursor";
import { isXlaBackend } from "../model/device";
import { DTYPES, specName, TYPE_CLASSES } from "../model/dtypes";
import { definedOps, gatherOp } from "../model/op";
import { allowedValuesOf, argsOf, kindOf, typeAttrsOf, type AttrDef, type OpDef } from "../model/op-def";
import { attrSpec } from "../model/signature";
import { ATTR_TYPE_WORDS } from "../spec/attr";

type Items = Completion["items"];

const plain = (labels: Iterable<string>): Items => [...labels].map((label) => ({ label }));

export function complete(cursor: TextCursor, registry: Registry): Completion | undefined {
  const { file, text, offset } = cursor;
  const line = text.slice(lineStart(text, offset), offset);
  const replacing = (typed: RegExp, items: Items | undefined) =>
    items && { start: offset - (typed.exec(line)?.[0].length ?? 0), items };
  if (languageOf(file) === "python") {
    const isRawOp = /^[^#]*\braw_ops\.\w*$/.test(line);
    return isRawOp ? replacing(/\w*$/, plain(definedOps(registry).filter((op) => /^[A-Z]\w*$/.test(op)))) : undefined;
  }
  const typing = isCpp(file) ? typingAt(cursor) : undefined;
  if (!typing) return undefined;
  if (typing.macro === "REGISTER_OP") return replacing(/\w*$/, specItems(typing));
  const op = /\bName\s*\(\s*"([^"]*)"/.exec(typing.statement)?.[1];
  const opDef = op === undefined ? undefined : gatherOp(op, registry).definition?.opDef;
  if (typing.inString === undefined) return replacing(/[\w:]*$/, constantItems(typing, opDef));
  return replacing(/[^"]*$/, stringItems(typing, opDef, registry));
}

function specItems({ code, inString, statement }: OpenRegistration): Items | undefined {
  const method = /\.\s*(Attr|Input|Output)\s*\(\s*"$/.exec(code)?.[1];
  const spec = /^\w+\s*:(.*?)\w*$/s.exec(inString ?? "")?.[1];
  if (!method || spec === undefined) return undefined;
  if (method !== "Attr") {
    if (!/^\s*(?:Ref\s*\(\s*)?(?:\w+\s*\*\s*)?$/.test(spec)) return undefined;
    const declared = [...statement.matchAll(/\.\s*Attr\s*\(\s*"(\w+)\s*:\s*([^"]*)"/g)];
    const usable = declared.filter(
      ({ 2: type = "" }) =>
        /^(?:list\s*\(\s*)?(?:\w*type\b|\{\s*\w)/.test(type) || (/^int\b/.test(type) && !spec.includes("*")),
    );
    return [...usable.map(({ 1: label = "", 2: detail }) => ({ label, detail })), ...plain(DTYPES.map(specName))];
  }
  if (/^\s*(?:list\s*\(\s*)?$/.test(spec))
    return plain(spec.includes("(") ? ATTR_TYPE_WORDS : [...ATTR_TYPE_WORDS, "list"]);
  const inBraces = DTYPES.map(specName).filter((name) => !name.includes("_"));
  if (/\{(?:\s*\w+\s*,)*\s*$/.test(spec)) return plain([...inBraces, ...TYPE_CLASSES.keys()]);
  return /(?:type|\w[\s,]*\})[\s)>=\d]*=\s*(?:\[[\w\s,]*)?$/.test(spec) ? plain(DTYPES) : undefined;
}

function stringItems({ code }: OpenRegistration, opDef: OpDef | undefined, registry: Registry): Items | undefined {
  const method = /(\w+)\s*(?:<[^()]*>\s*)?\(\s*"$/.exec(code)?.[1];
  if (method === "Name") return plain(definedOps(registry));
  if (!opDef) return undefined;
  const described = (attrs: readonly AttrDef[]) => attrs.map((attr) => ({ label: attr.name, detail: attrSpec(attr) }));
  if (method === "TypeConstraint") return described(typeAttrsOf(opDef));
  if (method === "AttrConstraint")
    return described((opDef.attr ?? []).filter((attr) => /^(?:string|int|bool)$/.test(kindOf(attr))));
  if (method === "HostMemory") return plain(argsOf(opDef).map(({ name }) => name));
  return method === "CompileTimeConstantInput" ? plain((opDef.inputArg ?? []).map(({ name }) => name)) : undefined;
}

function constantItems({ macro, code }: OpenRegistration, opDef: OpDef | undefined): Items | undefined {
  if (/\.\s*Device\s*\(\s*\w*$/.test(code)) {
    const fitting = [...DEVICE_CONSTANTS].filter(([, type]) => isXlaBackend(type) === (macro === "REGISTER_XLA_OP"));
    return fitting.map(([label, detail]) => ({ label, detail }));
  }
  const allowed = (attrs: readonly AttrDef[]) =>
    attrs.length > 0 ? unique(attrs.flatMap((attr) => allowedValuesOf(attr) ?? DTYPES)).map(String) : DTYPES;
  const attrs = opDef ? typeAttrsOf(opDef) : [];
  if (/\.\s*TypeConstraint\s*<\s*[\w:]*$/.test(code)) return plain(allowed(attrs).map(cppTypeOf));
  const attr = /\.\s*TypeConstraint\s*\(\s*"(\w+)"\s*,\s*(?:\{[\w\s,]*|\w*)$/.exec(code)?.[1];
  return attr === undefined ? undefined : plain(allowed(attrs.filter(({ name }) => name === attr)));
}
