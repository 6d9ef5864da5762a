import type { CallForm } from "./call-form";
import type { CatalogSection } from "./catalog";
import type { Comparison } from "./answers/change";
import type { CoverageRow } from "./answers/coverage";
import type { Edit, Fix } from "./edit";
import type { OpFact, OpTopic, OpUse, Topic } from "./fact";
import type { CheckableModel, ModelFiles } from "./answers/model-check";
import type { OpCall } from "./answers/op-call";
import type { Verdicts } from "./answers/readiness";
import type { Registry } from "./registry";
import type { Detail, Report } from "./report";
import type { RuleSet } from "./rule";

/** All that the workspace and the two faces know of a framework, apart from its readers. */
export interface Framework<Code extends string = string, Table extends OpTable = OpTable> {
  /** Also its field in `dump`. */
  readonly id: string;
  readonly title: string;
  /** The id of the framework whose ops it is about: its own, or `torch` for `onnx`. */
  readonly family: string;
  readonly topics: readonly OpTopic[];
  readonly ruleSets: readonly RuleSet<Code>[];
  readonly catalog?: CatalogSection;

  /** The ops, built-in ones included, that a name typed by a person or at a call site means: all its overloads. */
  lookUp?(name: string, registry: Registry): readonly string[];
  /** The keys in its own topics that concern an op of its family, where those are not just the op's name. */
  keysOf?(op: string, registry: Registry): readonly string[];
  describe?(op: string, detail: Detail, registry: Registry): Report | undefined;
  /** A few words each, for the lens over a definition: `CPU`, `CUDA`, `autograd`. */
  summarize?(op: string, registry: Registry): readonly string[];
  /** Undefined where the call is another framework's to answer. Throws `UserError` for a malformed call. */
  resolve?(op: string, call: OpCall, registry: Registry): Report | undefined;
  /** A call of the op that `resolve` answers, as a person would type it. */
  exampleCall?(op: string, registry: Registry): string | undefined;
  /** The table that kernels at these keys would give. Throws `UserError` where the framework refuses them. */
  whatIf?(keys: readonly string[], rows: readonly string[] | undefined, registry: Registry): Report;
  /** The table of each op that the files define or register for, sorted by op. */
  dump?(registry: Registry, locate: Locate): readonly Table[];
  readonly comparison?: Comparison;
  coverage?(registry: Registry): readonly CoverageRow[];
  /** For an op that the files define: the columns of `oplens readiness` that this framework answers. */
  readiness?(op: string, registry: Registry): Verdicts;
  /** For `oplens model`. Undefined where the file is not one of this framework's. Throws `UserError` for a bad one. */
  readModel?(path: string, files: ModelFiles): Promise<CheckableModel | undefined>;

  readonly uses?: UseIndex;
  /** The ways to call what a use names, for signature help. */
  callForms?(name: string, registry: Registry): readonly CallForm[];
  readonly naming?: Naming;
  complete?(cursor: TextCursor, registry: Registry): Completion | undefined;
  /** Edits of a whole file that need no finding, such as sorting a list. */
  actions?(file: string, registry: Registry): readonly Fix[];
  readonly generators?: readonly Generator[];
}

/** What is registered for one op, as `oplens dump` prints it. Each framework extends this with plain JSON fields. */
export interface OpTable {
  readonly op: string;
}

/** Where a registration is written. Both are null for one of the catalog. */
export interface Place {
  readonly file: string | null;
  readonly line: number | null;
}

export type Locate = (fact: Pick<OpFact, "span" | "scope">) => Place;

/** Leaves the places out of tables, so that two are equal as data wherever their registrations are written. */
export const nowhere: Locate = () => ({ file: null, line: null });

/** Where a framework indexes the places that call or mention its ops. */
export interface UseIndex {
  readonly topic: Topic<OpUse>;
  /** The key under which the uses of an op are, with those of its other overloads. */
  keyOf(op: string): string;
}

export interface Naming {
  /** `base` is the text at a `nameSpan`. Ops of one namespace and base are renamed together. */
  split(op: string): { readonly namespace: string; readonly base: string };
  /** Why the framework would not take this base name, if it would not. */
  refuse(base: string): string | undefined;
  /** Whether the catalog defines the op, whose name is then taken. */
  isBuiltIn(op: string, registry: Registry): boolean;
  /** Whether C++ text alone shows that the op's name stands between `before` and the character `next`. */
  isRegisteredAfter(op: string, before: string, next: string): boolean;
  /** The other spelling that a call may give a base name, as `zero_out` for `ZeroOut`. */
  calledAs?(base: string): string;
}

/** The text may be half-typed, so completion goes by the text and not by facts. */
export interface TextCursor {
  readonly file: string;
  readonly text: string;
  readonly offset: number;
}

export interface Completion {
  /** An item replaces the text from here to the cursor. */
  readonly start: number;
  readonly items: readonly { readonly label: string; readonly detail?: string }[];
}

/** Writes boilerplate into the user's files. */
export interface Generator {
  readonly id: string;
  readonly command: "newOperator" | "addKernel" | "addFake" | "addAutograd";
  /** As it reads in a list of choices: `PyTorch operator in C++`, `XLA lowering`. */
  readonly title: string;
  applies(request: Omit<GenerationRequest, "answer">, registry: Registry): boolean;
  /** What to ask first: a schema, a backend, an opset. */
  question?(request: Omit<GenerationRequest, "answer">, registry: Registry): Question;
  /** What to ask once that is answered, if anything: the types, or the file. */
  followUp?(request: GenerationRequest, registry: Registry): Question | undefined;
  /** Why it does not apply to an op. */
  refusal?(op: string, registry: Registry): string | undefined;
  /** The first edit holds the code that the user fills in next. Throws `UserError` for an answer that it cannot use. */
  generate(request: GenerationRequest, registry: Registry): readonly Edit[];
}

export interface GenerationRequest {
  /** The file in the editor. */
  readonly file: string;
  /** Absent for a new operator. */
  readonly op?: string;
  readonly answer: string;
  /** The choices taken in the follow-up. Without them, the generator takes the likeliest. */
  readonly picked?: readonly string[];
}

export interface Question {
  readonly prompt: string;
  /** Without these, the answer is typed. */
  readonly choices?: readonly string[];
  readonly example?: string;
  /** Any number of the choices may be ticked. */
  readonly takesSeveral?: boolean;
}
