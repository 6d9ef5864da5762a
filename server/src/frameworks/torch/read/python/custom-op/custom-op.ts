import { computed, concatenate, type SourceString } from "../../../../../core/text/source-string";
import { encloses } from "../../../../../core/span";
import type { Argument, Call } from "../../../../../syntax/python/reader";
import { stringOf } from "../../../../../syntax/python/values/strings";
import {
  callable,
  NONE,
  unknownFrom,
  type Native,
  type PythonFunction,
  type Value,
} from "../../../../../syntax/python/values/values";
import { EXPLICIT } from "../../../model/keys";
import { splitOpName } from "../../../model/op-name";
import { aliasOf, hasTensorArgument, isMutated, parseSchema, printSchema, type Schema } from "../../../schema";
import { registerInferredDefinition, type KernelDetails, type TargetLibrary } from "../../register";
import { keysIn, qualifiedNameIn } from "../arguments";
import { addFormula } from "../autograd";
import {
  refuseKeywordTensors,
  refuseMissingDevice,
  refuseMissingMutations,
  refuseOtherMutations,
  report,
} from "./custom-op-problems";
import { defineBySchema } from "../definition";
import { noteSignatureFeatures } from "../features";
import { isGuarded } from "../guards";
import { inferSchema } from "./infer-schema";
import { addKernel, withFunction, type Registration } from "../kernel";
import { LibraryObject } from "../library";
import { refusesAutocastDevice, refusesKeywords } from "../refused-calls";
import { isEditable, siteOf } from "../site";
import { aliasingTagOf, refuseTag, withAliasedResults } from "./tags";

const TARGET: TargetLibrary = { kind: "FRAGMENT", origin: "custom_op" };

/** What `custom_op` gives back: the op, with a `register_…` method for each of its slots. */
export class CustomOp implements Native {
  readonly kind = "native";
  private selectsBackend = false;

  constructor(
    readonly name: SourceString,
    private readonly schema: Schema | undefined,
    /** A decorator stands around it, so its callers' arguments may not be those that the op gets. */
    readonly isWrapped = false,
  ) {}

  wrapped(): CustomOp {
    return new CustomOp(this.name, this.schema, true);
  }

  attribute(name: string): Value | undefined {
    if (name === "_qualname" || name === "_opoverload") return stringOf(this.name);
    if (name === "_lib")
      return new LibraryObject({ ...TARGET, origin: "python", namespace: splitOpName(this.name.value).namespace });
    return name.startsWith("register_") ? callable((call) => this.register(name, call, 0)) : undefined;
  }

  /** `first` is the position of the first argument after the op, which the function of the same name also takes. */
  register(method: string, call: Call, first: number): Value {
    switch (method) {
      case "register_fake":
      case "impl_abstract":
        return withFunction(call, call.argument(first), (last, given) =>
          this.add(last, given, { key: "Meta", fake: true }, "arguments"),
        );
      case "register_kernel":
        return withFunction(call, call.argument(first + 1), (last, given) =>
          this.addKernels(last, given, call.argument(first)?.value, "arguments"),
        );
      case "register_vmap":
        return withFunction(call, call.argument(first, "func"), (last, given) =>
          this.add(last, given, { key: "FuncTorchBatched" }),
        );
      case "register_autograd":
        if (refusesKeywords(call, method, ["backward"])) return NONE;
        this.add(call, call.argument(first), { key: "Autograd" });
        addFormula(this.name.value, siteOf(call, stringOf(this.name)), call, call.argument(first)?.value);
        return NONE;
      case "register_autocast":
        if (refusesAutocastDevice(call, call.argument(first, "device_type"))) return NONE;
        for (const key of this.keys(call, call.argument(first, "device_type")?.value)) {
          this.add(call, undefined, { key: `Autocast${key}`, kernel: "register_autocast" });
        }
        return NONE;
      default:
        return withFunction(call, call.argument(first + 1), () => undefined);
    }
  }

  addKernels(
    call: Call,
    given: Argument | undefined,
    devices: Value | undefined,
    receives: Registration["receives"],
  ): void {
    for (const key of this.keys(call, devices)) this.add(call, given, { key }, receives);
    const { schema } = this;
    if (!schema || hasTensorArgument(schema) || (devices?.kind !== "string" && devices?.kind !== "sequence")) return;
    if (given?.value.kind === "function") refuseMissingDevice(call, given.value, schema, this.name);
    if (!this.selectsBackend) this.add(call, undefined, { key: "BackendSelect", kernel: "custom_op", implied: true });
    this.selectsBackend = true;
  }

  /** What PyTorch registers by itself, for the `register_…` calls to fill. */
  addSlots(call: Call, fake: string): void {
    const { schema } = this;
    const isView = schema?.returns.some(({ type }) => aliasOf(type));
    const slots = ["Autograd", ...(schema?.arguments.some(isMutated) || isView ? ["ADInplaceOrView"] : [])];
    this.add(call, undefined, { key: "Meta", kernel: fake, implied: true });
    for (const key of slots) this.add(call, undefined, { key, kernel: "custom_op", implied: true });
  }

  private keys(call: Call, devices: Value | undefined): string[] {
    if (!devices || devices.kind === "none") return [EXPLICIT];
    return keysIn(devices, "devices", call, siteOf(call, devices), this.name.value);
  }

  private add(
    call: Call,
    given: Argument | undefined,
    details: Partial<KernelDetails>,
    receives?: Registration["receives"],
  ) {
    const site = siteOf(call, stringOf(this.name));
    // The decorator that makes the op cannot be taken away for one kernel's sake.
    const removal = encloses(site.span, this.name.span) ? undefined : site.removal;
    addKernel(
      { call, site: { ...site, removal }, target: TARGET, name: this.name, function: given, receives },
      details,
    );
  }
}

/** `custom_op`, or `triton_op`, whose function is its fake too. */
export function defineCustomOp(call: Call, isTriton: boolean): Value {
  const name = call.argument(0, "name")?.value;
  refusesKeywords(call, isTriton ? "triton_op" : "custom_op", ["name", "fn"]);
  return withFunction(call, call.argument(1), (last, given) => {
    const written = qualifiedNameIn(name, last, "definition");
    if (!written) return unknownFrom([name]);
    const site = { ...siteOf(last, name), removal: undefined };
    const tag = aliasingTagOf(call);
    const mutates = call.keywords.get("mutates_args");
    const isListed = mutates?.value.kind === "sequence" && isEditable(call, mutates.span);
    const details = {
      guarded: isGuarded(last, written) || undefined,
      tag,
      mutatesArgs: isListed ? mutates.span : undefined,
    };
    const explicit = call.keywords.get("schema")?.value ?? NONE;

    let schema: Schema | undefined;
    if (explicit.kind === "string") {
      schema = defineBySchema(site, TARGET, concatenate([written, explicit.text], explicit.text.span), details)?.schema;
      refuseOtherMutations(call, mutates, schema, written);
    } else {
      const inference = explicit.kind === "none" ? inferredFor(last, given?.value, call, written.value) : undefined;
      schema = inference?.schema;
      registerInferredDefinition(site, TARGET, written, schema, {
        ...details,
        withoutDefaults: inference?.withoutDefaults,
      });
    }
    refuseTag(call, tag, schema);
    if (given?.value.kind === "function" && tag !== "out" && tag !== "unknown")
      refuseKeywordTensors(last, given.value, schema, written);

    const op = new CustomOp(written, schema);
    const devices = call.keywords.get("device_types")?.value ?? NONE;
    if (!call.argument(undefined, "mutates_args")) refuseMissingMutations(call, written);
    op.addSlots(last, isTriton && given?.value.kind === "function" ? given.value.name : "custom_op");
    op.addKernels(last, given, devices, explicit.kind === "string" ? "arguments" : "own parameters");
    return op;
  });
}

/** `torch.library.infer_schema`, with which projects write a `custom_op` of their own. */
export function inferSchemaCall(call: Call): Value {
  const name = call.keywords.get("op_name")?.value ?? NONE;
  const given = call.argument(0, "prototype_function")?.value;
  const text = inferredFor(call, given, call, undefined)?.text;
  if (name.kind !== "none" && name.kind !== "string") return unknownFrom([name]);
  const parts = name.kind === "string" ? [name.text] : [];
  if (text === undefined) return { ...unknownFrom([given]), prefix: `${parts[0]?.value ?? ""}(` };
  return stringOf(concatenate([...parts, computed(text, call.span)], parts[0]?.span ?? call.span));
}

/** `options` is the call that has `mutates_args` and `tags`. */
function inferredFor(call: Call, given: Value | undefined, options: Call, op: string | undefined) {
  const mutates = options.keywords.get("mutates_args") ?? (op === undefined ? options.argument(1) : undefined);
  const inference = inferred(call, given, mutates && withParentheses(mutates, options), op);
  const tag = aliasingTagOf(options);
  if (!inference?.schema || (tag !== "inplace" && tag !== "out")) return inference;
  const schema = withAliasedResults(inference.schema, tag);
  return { schema, text: printSchema(schema).replace(/^[^(]*/, "") };
}

/** Reports what keeps PyTorch from inferring a schema. */
export function inferred(call: Call, given: Value | undefined, mutates: Argument | undefined, op: string | undefined) {
  const signature = given?.kind === "function" ? given.signature() : undefined;
  if (given?.kind !== "function" || !signature) return undefined;
  const { schema: text, withoutDefaults, problems } = inferSchema(signature, given.span, mutates);
  // A decorator nearly always passes the signature on, but that is too little to base an error on.
  const { value: schema, problem: refusal } = text === undefined ? {} : parseSchema(`op${text}`);
  const unparsed = refusal && {
    span: given.span,
    message: `it infers the schema ${text}, which is invalid: ${refusal.message}`,
    repairs: [],
  };
  if (problems.length === 0 && !given.decorated) noteSignatureFeatures(call, signature);
  if ((unparsed || problems.length > 0) && !given.decorated && !isResigned(given, call))
    for (const problem of unparsed ? [unparsed] : problems) report(call, problem, op);
  return schema ? { schema, text } : { withoutDefaults };
}

/** Whether its module gives the function another signature than the one that it is written with. */
function isResigned({ name, span }: PythonFunction, call: Call): boolean {
  const pattern = String.raw`\b${name}\.__(signature|annotations|wrapped)__|\bupdate_wrapper\(\s*${name}\b`;
  return new RegExp(pattern).test(call.text({ ...span, start: 0, end: Infinity }));
}

/** `("out")` is a string to which only a comma is lacking, so a fix replaces the parentheses too. */
function withParentheses(argument: Argument, call: Call): Argument {
  const span = { ...argument.span, start: argument.span.start - 1, end: argument.span.end + 1 };
  return /^\(.*\)$/.test(call.text(span)) ? { ...argument, span } : argument;
}
