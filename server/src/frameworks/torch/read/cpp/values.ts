import type { SourceString } from "../../../../core/text/source-string";
import { evaluate, type Knowledge } from "../../../../syntax/cpp/names/constant";
import { valuesInLoop } from "../../../../syntax/cpp/names/loops";
import { nameOf, type Expression } from "../../../../syntax/cpp/parse/expression";
import { cppDeviceKey, cppKey } from "../../model/keys";

/** Calls that hand on the string or key that they are given first. */
const TRANSPARENT = /^(TORCH_SELECTIVE_NAME|TORCH_SELECTIVE_SCHEMA|schema|parseSchema|make_optional)$/;

const TORCH: Knowledge = {
  fixed(expression, part) {
    if (expression.kind === "call") {
      const [first] = expression.args;
      return first && TRANSPARENT.test(nameOf(expression) ?? "") ? part(first) : undefined;
    }
    const key = expression.kind === "name" ? keyNamed(expression.path) : undefined;
    return key === undefined ? undefined : { kind: "symbol", name: key };
  },
};

/** A name or schema, or the reason why it is not known. */
export function stringOf(expression: Expression): SourceString | string {
  const constant = evaluate(expression, TORCH);
  if (constant.kind === "string") return constant.value;
  return constant.kind === "unknown" ? constant.reason : "the op's name is not a string";
}

/** Each name that an argument takes in a loop over a constant list. Undefined outside such a loop. */
export function stringsInLoop(expression: Expression): SourceString[] | undefined {
  const values = valuesInLoop(expression, TORCH);
  const strings = values?.flatMap((each) => (each.kind === "string" ? [each.value] : []));
  return strings?.length === values?.length ? strings : undefined;
}

/** The key that a dispatch key or a device type stands for. `CatchAll` stays, since it means no key. */
export function keyOf(expression: Expression): string | undefined {
  const constant = evaluate(expression, TORCH);
  return constant.kind === "symbol" ? constant.name : undefined;
}

export function enumeratorKey(name: string): string | undefined {
  return name === "CatchAll" ? name : cppKey(name);
}

export function keyNamed(path: readonly string[]): string | undefined {
  const [name = "", qualifier] = path.toReversed();
  if (qualifier === "DispatchKey") return enumeratorKey(name);
  if (name === "kAutograd") return "Autograd";
  return qualifier === "DeviceType" || name.startsWith("k") ? cppDeviceKey(name) : undefined;
}
