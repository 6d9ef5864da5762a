import { insertAt } from "../../../../../core/edit";
import { nearest } from "../../../../../core/text/nearest";
import { editableSpan, visibleSpan } from "../../../../../core/text/source-string";
import type { Span } from "../../../../../core/span";
import { printed } from "../../../../../syntax/python/parse/literals";
import type { Argument } from "../../../../../syntax/python/reader";
import {
  itemsOf,
  type Parameter,
  type Signature,
  type Value,
  type Written,
} from "../../../../../syntax/python/values/values";
import { annotationFor, parameterType, resultType, withoutTuples } from "./annotations";
import type { Repair } from "../facts";

const DTYPE_SYNONYMS: Readonly<Record<string, string>> = {
  float: "float32",
  double: "float64",
  half: "float16",
  int: "int32",
  long: "int64",
  short: "int16",
  cfloat: "complex64",
  cdouble: "complex128",
};
const TYPE_OF_DEFAULT: Partial<Record<Value["kind"], string>> = { none: "Tensor?", boolean: "bool", string: "str" };

export interface Problem {
  readonly span: Span;
  readonly message: string;
  readonly repairs: readonly Repair[];
}

interface Inference {
  /** Without a name. Absent where there are problems, or something is unknown. */
  readonly schema?: string;
  /** The same with no default, which is known even where a default is computed. */
  readonly withoutDefaults?: string;
  readonly problems: readonly Problem[];
}

/** What `torch.library.infer_schema` makes of a function. `nameSpan` is where the function is named. */
export function inferSchema(signature: Signature, nameSpan: Span, mutates: Argument | undefined): Inference {
  const problems: Problem[] = [];
  const mutated = mutatedNames(mutates, signature, problems);
  const parts = signature.parameters.map((parameter, index) => {
    const type = typeOfParameter(parameter, problems);
    if (type === undefined) return undefined;
    // Recent releases take a generator as an opaque type, which no schema here can spell.
    const value =
      type === "Generator" ? undefined : parameter.default ? defaultOf(parameter, parameter.default, problems) : "";
    const isTensor = type.startsWith("Tensor");
    const naming = mutated === "all" ? undefined : mutated?.get(parameter.name);
    if (naming && !isTensor) {
      problems.push({
        span: naming,
        message: `${parameter.name} is in mutates_args, but holds no tensor`,
        repairs: [],
      });
    }
    const marked = isTensor && (naming || mutated === "all") ? type.replace("Tensor", `Tensor(a${index}!)`) : type;
    const isFirstKeyword = signature.parameters.find(({ kind }) => kind === "keyword-only") === parameter;
    return { bare: `${isFirstKeyword ? "*, " : ""}${marked} ${parameter.name}`, value };
  });
  const returns = typeOfResult(signature, nameSpan, problems);
  const isKnown = problems.length === 0 && mutated && returns !== undefined && !parts.includes(undefined);
  if (!isKnown) return { problems };
  const known = parts.filter((part) => part !== undefined);
  const print = (texts: readonly string[]) => `(${texts.join(", ")}) -> ${returns}`;
  return known.some(({ value }) => value === undefined)
    ? { withoutDefaults: print(known.map(({ bare }) => bare)), problems }
    : { schema: print(known.map(({ bare, value = "" }) => bare + value)), problems };
}

function mutatedNames(mutates: Argument | undefined, signature: Signature, problems: Problem[]) {
  if (!mutates) return undefined;
  const names = signature.parameters.map(({ name }) => name);
  const { value, span } = mutates;
  if (value.kind === "string") {
    if (value.text.value === "unknown") return "all";
    const edit = { span, text: `(${JSON.stringify(value.text.value)},)` };
    const repairs = names.includes(value.text.value) ? [{ title: "Make it a tuple", edit }] : [];
    problems.push({
      span,
      message: 'mutates_args is a string other than "unknown"; it takes a sequence of names',
      repairs,
    });
    return undefined;
  }
  if (value.kind === "none") {
    const repairs = [{ title: "Change to ()", edit: { span, text: "()" } }];
    return void problems.push({ span, message: "mutates_args is None; it takes a sequence of names", repairs });
  }
  const mutated = new Map<string, Span>();
  for (const item of itemsOf(value)) {
    if (item.kind !== "string") return undefined;
    const name = item.text.value;
    mutated.set(name, visibleSpan(item.text));
    if (names.includes(name)) continue;
    const [meant, written] = [nearest(name, names), editableSpan(item.text)];
    const repairs = meant && written ? [{ title: `Change to ${meant}`, edit: { span: written, text: meant } }] : [];
    problems.push({
      span: visibleSpan(item.text),
      message: `mutates_args names ${name}, which is no parameter`,
      repairs,
    });
  }
  return mutated;
}

function typeOfParameter(parameter: Parameter, problems: Problem[]): string | undefined {
  const { name, kind, nameSpan, annotation } = parameter;
  if (kind !== "ordinary" && kind !== "keyword-only") {
    const message = kind === "positional-only" ? `${name} is positional-only` : `${kind}${name} is not supported`;
    return void problems.push({ span: nameSpan, message, repairs: [] });
  }
  if (!annotation) {
    const value = parameter.default?.value();
    const numeric = value?.kind === "number" ? (value.float ? "float" : "SymInt") : undefined;
    const guess = annotationFor(numeric ?? (value && TYPE_OF_DEFAULT[value.kind]) ?? "Tensor");
    const repairs = [{ title: `Annotate it as ${guess}`, edit: insertAt(nameSpan.file, nameSpan.end, `: ${guess}`) }];
    return void problems.push({ span: nameSpan, message: `${name} has no annotation`, repairs });
  }
  if (annotation.hidden !== undefined) return void problems.push(hiddenProblem(annotation, annotation.hidden));
  const value = annotation.value();
  const type = parameterType(value);
  if (type !== false) return type;
  const asSequence = parameterType(withoutTuples(value));
  const repairs = asSequence ? [changing(annotation, annotationFor(asSequence))] : [];
  const message = `${name} has the unsupported type ${oneLine(annotation.text)}`;
  return void problems.push({ span: annotation.span, message, repairs });
}

function defaultOf({ name }: Parameter, written: Written, problems: Problem[]): string | undefined {
  const value = written.value();
  const [, sign, special] = /^(-?)(?:float\(["'](-?inf|nan)["']\)|(?:math|torch)\.inf)$/.exec(written.text) ?? [];
  if (sign !== undefined) return `=${sign}${special ?? "inf"}`;
  if (value.kind === "string") return `="${value.text.value}"`;
  if (value.kind === "sequence" || value.kind === "dictionary") {
    const message = `${name} has the default ${oneLine(written.text)}, but only a number, string, dtype, device or None can be one`;
    return void problems.push({ span: written.span, message, repairs: [] });
  }
  const dtype = value.kind === "reference" ? /^torch\.([a-z]\w*)$/.exec(value.name)?.[1] : undefined;
  const text = dtype === undefined ? printed(value) : (DTYPE_SYNONYMS[dtype] ?? dtype);
  return text === undefined ? undefined : `=${text}`;
}

function typeOfResult({ returns, span }: Signature, nameSpan: Span, problems: Problem[]): string | undefined {
  if (!returns) {
    const repairs = ["torch.Tensor", "None"].flatMap((type) =>
      span ? [{ title: `Annotate the result as ${type}`, edit: insertAt(span.file, span.end + 1, ` -> ${type}`) }] : [],
    );
    return void problems.push({ span: nameSpan, message: "its result has no annotation", repairs });
  }
  const value = returns.value();
  const type = resultType(value);
  if (type !== false) return type;
  const repairs = parameterType(withoutTuples(value)) === "Tensor[]" ? [changing(returns, "list[torch.Tensor]")] : [];
  const message = `its result has the unsupported type ${oneLine(returns.text)}`;
  return void problems.push({ span: returns.span, message, repairs });
}

function hiddenProblem({ span, text }: Written, why: NonNullable<Written["hidden"]>): Problem {
  const causes = {
    "type statement": "is an alias from a type statement, which PyTorch does not look into",
    "type checking": "has a name that is imported only under TYPE_CHECKING",
    "forward reference": "has a string inside a type from typing, which PyTorch does not resolve",
  };
  return { span, message: `the annotation ${oneLine(text)} ${causes[why]}`, repairs: [] };
}

function changing({ span }: Written, text: string): Repair {
  return { title: `Change to ${text}`, edit: { span, text } };
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}
