import type { Edit, Fix } from "../../../core/edit";
import { gapKey, unread, unreadFact, type FactSink, type Unscoped } from "../../../core/fact";
import type { Flow } from "../../../core/scope";
import { editableSpan, type SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import { definitions, fallbacks, kernels, libraries, refusals, torchGap, unkeyedKernels } from "../model/facts";
import type { TorchDefinition, Fallback, TorchKernel, Library, Refusal, TorchGapSubject } from "../model/facts";
import { IMPLICIT } from "../model/keys";
import { joinOpName, splitOpName, type OpName } from "../model/op-name";
import { parseOpName, parseSchema, printSchema, repairs, type Parsed, type Schema } from "../schema";
import { noteSchemaFeatures } from "./features";

/** The library that a call is made on. A function that makes its own fragment passes one with no namespace. */
export interface TargetLibrary extends Pick<Library, "kind" | "origin" | "key"> {
  /** Absent where each name brings its own, or where it is not known. */
  readonly namespace?: string;
}

/** Where a call stands, and where its facts go. */
export interface Site {
  readonly sink: FactSink;
  readonly span: Span;
  readonly removal?: Span;
  readonly flow?: Flow;
  /** The edits that move this call to another library, where its language can spell them. */
  readonly moveTo?: (library: TargetLibrary & { readonly namespace: string }) => readonly Edit[] | undefined;
}

type FactDetails<F> = Omit<
  F,
  "span" | "scope" | "sequence" | "removal" | "origin" | "op" | "nameSpan" | "written" | "key"
>;

/** `key` is the one that the call itself gives, by today's name. */
export type KernelDetails = FactDetails<TorchKernel> & { readonly key?: string };

type RefusalDetails<R = Refusal> = R extends unknown ? Omit<R, "span" | "scope" | "sequence" | "removal"> : never;

export function registerLibrary(site: Site, library: Omit<Unscoped<Library>, "span">): void {
  site.sink.add(libraries, library.namespace, { ...library, span: site.span }, site.flow);
}

/** `def` or `define` with a schema. Gives the op, if it counts as defined, and its schema, if that is valid. */
export function registerDefinition(
  site: Site,
  library: TargetLibrary,
  written: SourceString,
  details: FactDetails<TorchDefinition> = {},
): { op: string; schema?: Schema } | undefined {
  const { value } = parseSchema(written.value);
  // An op with an invalid schema still counts as defined, so that its kernels add no findings.
  const name = value ?? leadingName(written.value);
  if (!value) refuseText(site, written, parseSchema, name && qualified(name, library));
  else noteSchemaFeatures(site, written, value);
  const op = name && definedOp(site, library, name, written);
  if (op === undefined) return undefined;
  const schema = value && { ...value, namespace: splitOpName(op).namespace };
  const fact = Object.assign(placed(site, library, op, written), details, {
    written,
    schema: schema && printSchema(schema),
  });
  site.sink.add(definitions, op, fact, site.flow);
  return { op, schema };
}

/** A definition by name, whose arguments and results come from a function. Without `shape` they are unknown. */
export function registerInferredDefinition(
  site: Site,
  library: TargetLibrary,
  written: SourceString,
  shape: Pick<Schema, "arguments" | "returns"> | undefined,
  details: FactDetails<TorchDefinition> = {},
): string | undefined {
  const name = nameOrRefuse(site, library, written);
  const op = name && definedOp(site, library, name, written);
  if (op === undefined) return undefined;
  const schema = shape && printSchema({ ...shape, ...splitOpName(op) });
  site.sink.add(definitions, op, { ...details, ...placed(site, library, op, written), schema }, site.flow);
  return op;
}

/** `impl`, or any other call that gives an op a kernel. Gives the op, unless PyTorch refuses the call. */
export function registerKernel(
  site: Site,
  library: TargetLibrary,
  written: SourceString,
  details: KernelDetails,
): string | undefined {
  const name = nameOrRefuse(site, library, written);
  const op = name && opIn(site, library, name, written, "kernel");
  const key = op && keyIn(site, library, details.key, op);
  if (op === undefined || key === undefined) return undefined;
  site.sink.add(kernels, op, Object.assign(placed(site, library, op, written), details, { written, key }), site.flow);
  return op;
}

/** Keeps the op's name of a kernel whose dispatch key is not known. The caller lists the kernel as unread. */
export function registerUnkeyedKernel(
  site: Site,
  library: TargetLibrary,
  written: SourceString,
  details: KernelDetails,
): void {
  const { value: name } = parseOpName(written.value);
  const op = name && qualified(name, library);
  if (op === undefined || /^_?::/.test(op)) return;
  site.sink.add(
    unkeyedKernels,
    op,
    { ...placed(site, library, op, written), ...details, written, key: "?" },
    site.flow,
  );
}

export function registerFallback(
  site: Site,
  library: TargetLibrary,
  details: FactDetails<Fallback> & { readonly key?: string },
): void {
  if (library.kind !== "IMPL" || (library.namespace ?? "_") !== "_") {
    return markUnread(site, "kernel", "_", "PyTorch takes a fallback only from an IMPL library for the namespace _");
  }
  const key = keyIn(site, library, details.key, undefined);
  if (key === undefined) return;
  const fact = { ...details, span: site.span, removal: site.removal, origin: library.origin, key };
  site.sink.add(fallbacks, key, fact, site.flow);
}

export function refuse(site: Site, refusal: RefusalDetails): void {
  site.sink.add(refusals, refusal.kind, { ...refusal, span: site.span, removal: site.removal }, site.flow);
}

/** What calls that are not read may have registered: an IMPL library cannot define ops. */
export function unreadIn({ kind }: TargetLibrary): "kernel" | "both" {
  return kind === "IMPL" ? "kernel" : "both";
}

/** `both` is for something that may define ops as well as register kernels. A string is a namespace. */
export function markUnread(
  site: Site,
  what: "definition" | "kernel" | "both",
  subject: TorchGapSubject | string | undefined,
  reason: string,
): void {
  for (const each of what === "both" ? (["definition", "kernel"] as const) : [what]) {
    const gap = torchGap(each, typeof subject === "string" ? { namespace: subject } : subject);
    site.sink.add(unread, gapKey(gap), unreadFact(gap, site.span, reason), site.flow);
  }
}

/** Where the name stands in `namespace::name.overload…`. */
export function nameSpanOf(written: SourceString): Span | undefined {
  const [, prefix = "", name = ""] = /^(\s*(?:\w+\s*::\s*)?)(\w*)/.exec(written.value) ?? [];
  return name ? editableSpan(written, prefix.length, prefix.length + name.length) : undefined;
}

/** Facts are built on this by assignment, since a second spread in an object is slow. */
function placed({ span, removal }: Site, { origin }: TargetLibrary, op: string, written: SourceString) {
  return { span, removal, origin, op, nameSpan: nameSpanOf(written) };
}

export function leadingName(text: string): OpName | undefined {
  const name = /^\s*((?:\w+::)?\w+(?:\.\w+)?)/.exec(text)?.[1];
  return name === undefined ? undefined : splitOpName(name.replace(/\.default$/, ""));
}

function qualified(name: OpName, library: TargetLibrary): string {
  return joinOpName({ ...name, namespace: name.namespace || (library.namespace ?? "") });
}

function nameOrRefuse(site: Site, library: TargetLibrary, written: SourceString): OpName | undefined {
  const { value } = parseOpName(written.value);
  const meant = value ?? leadingName(written.value);
  if (!value) refuseText(site, written, parseOpName, meant && qualified(meant, library));
  return value;
}

function refuseText(site: Site, written: SourceString, parse: (text: string) => Parsed<unknown>, op?: string): void {
  const { problem } = parse(written.value);
  if (problem) refuse(site, { kind: "invalid-schema", op, written, problem, repairs: repairs(written.value, parse) });
}

function definedOp(site: Site, library: TargetLibrary, name: OpName, written: SourceString): string | undefined {
  if (library.kind !== "IMPL") return opIn(site, library, name, written, "definition");
  const namespace = name.namespace || library.namespace;
  const fragment = { kind: "FRAGMENT", origin: library.origin, namespace } as const;
  const fixes = moving("Move the definition to a fragment", site, fragment);
  refuse(site, { kind: "def-in-impl-block", op: qualified(name, library), fixes });
  return undefined;
}

function opIn(
  site: Site,
  library: TargetLibrary,
  name: OpName,
  written: SourceString,
  what: "definition" | "kernel",
): string | undefined {
  const own = library.namespace === "_" ? undefined : library.namespace;
  const op = qualified(name, library);
  if (!name.namespace && own === undefined) {
    markUnread(site, what, undefined, `the namespace of ${op} is not known`);
    return undefined;
  }
  if (!name.namespace || own === undefined || name.namespace === own) return op;
  const kind = library.kind === "DEF" ? "FRAGMENT" : library.kind;
  const other = { ...library, kind, namespace: name.namespace };
  const fixes = moving(`Move it to a library for ${name.namespace}`, site, other);
  refuse(site, { kind: "namespace-mismatch", op, written, libraryNamespace: own, what, fixes });
  return undefined;
}

function keyIn(
  site: Site,
  library: TargetLibrary,
  key: string | undefined,
  op: string | undefined,
): string | undefined {
  if (key === undefined || library.key === undefined || key === library.key) {
    return key ?? library.key ?? IMPLICIT;
  }
  const fixes = moving(`Move it to a library for ${key}`, site, { ...library, key });
  refuse(site, { kind: "key-mismatch", op, key, libraryKey: library.key, fixes });
  return undefined;
}

function moving(title: string, site: Site, library: TargetLibrary): Fix[] {
  const { namespace } = library;
  const edits = namespace === undefined ? undefined : site.moveTo?.({ ...library, namespace });
  return edits ? [{ title, edits }] : [];
}
