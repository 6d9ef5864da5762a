import type { Call, PythonReader } from "../../../../syntax/python/reader";
import { truthOf, type Signature, type Value } from "../../../../syntax/python/values/values";
import type { Span } from "../../../../core/span";
import { NEWEST_TRAITS, traitsOf, type FeatureKind } from "../../model/traits";
import { noteFeature } from "../features";

const LIBRARY = "torch.library.";

export function noteFeatureOf(call: Call, kind: FeatureKind, name: string, written?: Span): void {
  noteFeature(
    { sink: { add: (topic, key, fact) => call.add(topic, key, fact) }, span: call.span },
    kind,
    name,
    written,
  );
}

/** Has each function of `torch.library` note its use. One that was imported by name may have a stand-in for old releases. */
export function notingUses(functions: PythonReader["functions"]): PythonReader["functions"] {
  const noting = ([qualified, read]: [string, (call: Call) => Value]) => {
    const name = libraryFunction(qualified);
    if (name === undefined) return [qualified, read] as const;
    const spelling = new RegExp(String.raw`^[\w.]*library\.${name}\b`);
    const readAndNote = (call: Call) => {
      if (spelling.test(call.text(call.span))) noteFeatureOf(call, "library", name);
      return read(call);
    };
    return [qualified, readAndNote] as const;
  };
  return Object.fromEntries(Object.entries(functions).map(noting));
}

export function lacksFunction(qualified: string, version: string): boolean {
  const name = libraryFunction(qualified);
  return name !== undefined && traitsOf(version).lacks("library", name);
}

function libraryFunction(qualified: string): string | undefined {
  const name = qualified.slice(LIBRARY.length);
  return qualified.startsWith(LIBRARY) && NEWEST_TRAITS.library.includes(name) ? name : undefined;
}

/** The value of `allow_override=`, or null where it is given and not known. */
export function allowOverrideOf(call: Call): boolean | null | undefined {
  const given = call.keywords.get("allow_override");
  if (given) noteFeatureOf(call, "library", "allow_override", given.span);
  const value = call.argument(undefined, "allow_override")?.value;
  return value && (truthOf(value) ?? null);
}

/** What a `custom_op` has in its signature that early releases infer no schema from. */
export function noteSignatureFeatures(call: Call, { parameters, returns }: Signature): void {
  const note = (name: string, { span }: { span: Span }) => noteFeatureOf(call, "annotations", name, span);
  for (const annotation of [...parameters.map((each) => each.annotation), returns]) {
    if (!annotation) continue;
    if (/^["']/.test(annotation.text)) note("string annotation", annotation);
    for (const base of genericsIn(annotation.value()))
      if (NEWEST_TRAITS.annotations.includes(base)) note(base, annotation);
  }
  for (const { default: written } of parameters) {
    const value = written?.value();
    if (written && value?.kind === "string") note("string default", written);
    const dtype = value?.kind === "reference" ? value.name.replace(/^torch\./, "") : "";
    if (written && Object.hasOwn(NEWEST_TRAITS.dtypes, dtype)) note("dtype default", written);
  }
}

function genericsIn(type: Value): string[] {
  return type.kind === "generic" ? [type.base, ...type.items.flatMap(genericsIn)] : [];
}
