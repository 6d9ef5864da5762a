import { indentationAt, textAt, type Fix } from "../../../../core/edit";
import type { Registry } from "../../../../core/registry";
import { importsFor } from "../../generate/python-imports";
import { parametersOf, printParameters } from "../../generate/python-signature";
import type { KernelFunction, KernelParameter } from "../../read/python/facts";
import type { Schema } from "../../schema";
import { isPositional } from "../python-functions";

/** Gives a Python function the schema's parameters. No fix where its body would lose a name that it uses. */
export function copyingParameters(kernel: KernelFunction, schema: Schema, registry: Registry): Fix[] {
  const { list, body, name, parameters, takesKeySet } = kernel;
  if (!list || !body) return [];
  const text = registry.text(list.file) ?? "";
  const isUsed = (word: string) => new RegExp(String.raw`(?<![\w.])${word}\b(?!=[^=])`).test(textAt(text, body));
  const keySet = parameters.slice(0, takesKeySet ? 1 : 0);
  const copied = withSchemas(parameters.slice(keySet.length), parametersOf(schema), isUsed);
  if (!copied) return [];

  const printed = printParameters([...keySet, ...copied]);
  const indent = /^\r?\n([ \t]*)/.exec(text.slice(list.start, list.end))?.[1];
  const code =
    indent === undefined
      ? printed.join(", ")
      : `${printed.map((each) => `\n${indent}${each},`).join("")}\n${indentationAt(text, list.start)}`;
  const edits = [{ span: list, text: code }, ...importsFor(list.file, text, code)];
  const isHarmless = /^(_|<lambda>)$/.test(name) || takesSameCalls(parameters, [...keySet, ...copied]);
  return [
    {
      title: "Copy the parameters and defaults from the schema",
      edits,
      changesFunction: isHarmless ? undefined : name,
    },
  ];
}

/** The function's own names and annotations stay, and so does each parameter that its body uses. */
function withSchemas(
  own: readonly KernelParameter[],
  wanted: readonly KernelParameter[],
  isUsed: (name: string) => boolean,
): KernelParameter[] | undefined {
  const [rest, keywordRest] = ["*", "**"].map((stars) => own.find(({ kind }) => kind === stars));
  const others = own.filter(
    (each) => each !== rest && each !== keywordRest && !wanted.some(({ name }) => name === each.name),
  );
  const renamed = others.filter(isPositional);
  const copied: KernelParameter[] = [];
  for (const parameter of wanted) {
    const same =
      own.find(({ name }) => name === parameter.name) ?? (isPositional(parameter) ? renamed.shift() : undefined);
    // The body finds that argument in its `*args` or `**kwargs`.
    const collector = isPositional(parameter) ? rest : keywordRest;
    if (!same && collector && isUsed(collector.name)) continue;
    if (!same && isUsed(parameter.name)) return undefined;
    copied.push({ ...parameter, name: same?.name ?? parameter.name, annotation: same?.annotation });
  }
  const kept = others.filter(({ name }) => isUsed(name) && !copied.some((each) => each.name === name));
  if (kept.some((each) => each.default === undefined)) return undefined;
  const named = [...copied, ...kept];
  return [
    ...named.filter(isPositional),
    ...(rest ? [rest] : []),
    ...named.filter((each) => !isPositional(each)),
    ...(keywordRest ? [keywordRest] : []),
  ];
}

/** Whether every call of the function means what it meant. */
function takesSameCalls(before: readonly KernelParameter[], after: readonly KernelParameter[]): boolean {
  const stays = (old: KernelParameter, index: number) => {
    const now = isPositional(old) ? after[index] : after.find(({ name }) => name === old.name);
    return now?.name === old.name && now.kind === old.kind && (old.default ?? now.default) === now.default;
  };
  const isOptional = (now: KernelParameter) => now.default !== undefined && !before.some(({ kind }) => kind === "*");
  return before.every(stays) && after.every((now) => isOptional(now) || before.some(({ name }) => name === now.name));
}
