import type { Registry } from "./registry";
import type { Report } from "./report";
import { CATALOG_SCOPE, loadsWith, Stage, surelyRunsAfter, type Flow, type Scope } from "./scope";
import { compareText, sameSpan, type Span } from "./span";

/** Something that a file declares. Plain JSON data: no tokens, trees, maps or functions. */
export interface Fact {
  /** The registration, or the outermost macro use that made it. */
  readonly span: Span;
  readonly scope: Scope;
  /** Its rank among the facts of its unit, in the order that they run. */
  readonly sequence: number;
  /** The text whose deletion removes this registration and nothing else, where there is such a text. */
  readonly removal?: Span;
}

/** A fact about one op, which is also its key in its topic. */
export interface OpFact extends Fact {
  readonly op: string;
  /** Where the op's name is written, without namespace or overload. Absent where it is computed. */
  readonly nameSpan?: Span;
}

/** A place that calls or mentions an op, such as `torch.ops.demo.scale`. Its span is without any arguments. */
export interface OpUse extends Fact {
  /** As the framework's `lookUp` takes it. */
  readonly name: string;
  /** Where this use spells the op's name. Absent where it goes through a variable, which a rename leaves as it is. */
  readonly nameSpan?: Span;
  /** An expression builds the name here, so no edit can rename it. */
  readonly isComputed?: boolean;
}

/** A fact as a reader gives it; the workspace adds the rest. */
export type Unscoped<F extends Fact> = F extends unknown ? Omit<F, "scope" | "sequence"> : never;

/** One kind of fact, indexed by a key such as an op or a namespace. */
export interface Topic<F extends Fact = Fact> {
  /** Unique among all frameworks, such as `torch/kernel`. */
  readonly name: string;
  /** The hover over such a fact, where that is not simply its op's table. */
  describe?(fact: F, registry: Registry): Report | undefined;
}

/** Facts keyed by op. Hover, navigation, rename, lenses, hints and the Operators view follow from these fields. */
export interface OpTopic<F extends OpFact = OpFact> extends Topic<F> {
  /** The id of the framework whose ops these are: XLA lowerings are about `tensorflow` ops. */
  readonly family: string;
  readonly role: "definition" | "implementation" | "reference";
  /** What one is called when counted: `kernel`, `symbolic`. */
  readonly noun: string;
  /** What tells it from the op's others, in a few words: `CPU`, `GPU half`, `opset 13`. */
  label(fact: F): string;
}

export function isOpTopic(topic: Topic): topic is OpTopic {
  return "family" in topic;
}

export interface FactSink {
  add<F extends Fact>(topic: Topic<F>, key: string, fact: Unscoped<F>, flow?: Flow): void;
}

/** What is known of registrations that could not be read. An absent namespace, op or key means that it may be any. */
export interface Gap {
  /** What may be missing, such as `torch/kernel` or `tf/definition`. */
  readonly kind: string;
  readonly namespace?: string;
  /** As the framework's facts name it. A PyTorch op whose namespace is not known is `::scale`. */
  readonly op?: string;
  /** The dispatch key or device. */
  readonly key?: string;
  /** How many registrations it stands for, where not one: 300 for a template with 300 uses. */
  readonly count?: number;
}

export interface Unread extends Fact, Omit<Gap, "kind"> {
  readonly reason: string;
  /** The template or function that it stands in. Each use of that name in C++ is one registration. */
  readonly countsUsesOf?: string;
}

/** Registrations seen but not evaluated, keyed by `gapKey`. A rule looks here before it says that something is absent. */
export const unread: Topic<Unread> = { name: "unread" };

/** The narrowest subject that a gap may touch: `torch/kernel:demo::scale`, `torch/kernel:demo` or `torch/kernel:?`. */
export function gapKey({ kind, namespace, op }: Gap): string {
  return `${kind}:${op ?? namespace ?? "?"}`;
}

/** The fact that lists a gap. It goes into `unread` under `gapKey(gap)`. */
export function unreadFact({ namespace, op, key, count }: Gap, span: Span, reason: string): Unscoped<Unread> {
  return { span, reason, namespace, op, key, count };
}

/** Takes a key out of `unread`: a wrapper cannot be evaluated in its own file, but is read where it is called. */
export const readElsewhere: Topic = { name: "read-elsewhere" };

/** The base of a fact that comes from the catalog, which has no place in any file. */
export const BUILT_IN: Fact = { span: { file: "", start: 0, end: 0 }, scope: CATALOG_SCOPE, sequence: 0 };

export function isBuiltIn(fact: Fact): boolean {
  return fact.scope.role === "catalog";
}

export function placeOf(fact: Fact): Span | undefined {
  return isBuiltIn(fact) ? undefined : fact.span;
}

/** The catalog, then C++ and YAML, then Python as its imports run, with ties by path. */
export function compareLoadOrder(a: Fact, b: Fact): number {
  if (a.scope.stage !== b.scope.stage) return a.scope.stage - b.scope.stage;
  if (a.scope.unit === b.scope.unit) return a.sequence - b.sequence;
  const imports = Number(surelyRunsAfter(a.scope, b.scope.unit)) - Number(surelyRunsAfter(b.scope, a.scope.unit));
  return imports || compareText(a.scope.unit, b.scope.unit);
}

/** Whether two facts can conflict. */
export function areRivals(a: Fact, b: Fact): boolean {
  if (isBuiltIn(a) && isBuiltIn(b)) return false;
  const isEcho = a.scope.unit !== b.scope.unit && sameSpan(a.span, b.span) && !(runsPerUnit(a) && runsPerUnit(b));
  return !isEcho && loadsWith(a.scope, b.scope);
}

/** A header's registration outside any function runs once for each file that surely includes it. */
export function runsPerUnit({ scope, span }: Fact): boolean {
  const isCompiledAlone = scope.stage === Stage.build && scope.role === "main" && scope.unit !== span.file;
  return isCompiledAlone && scope.body === undefined && !scope.guessed;
}

/** The last of `before` that can conflict with the fact. A main file's fault must not hide behind a test's, which is only a hint. */
export function nearestRival<F extends Fact>(before: readonly F[], fact: F): F | undefined {
  const isRival = (other: F) => areRivals(other, fact);
  return before.findLast((other) => other.scope.role !== "test" && isRival(other)) ?? before.findLast(isRival);
}

/** Pairs each fact with the nearest earlier one of its slot that it loads with. `facts` are in load order. */
export function* rivals<F extends Fact>(
  facts: readonly F[],
  slotOf: (fact: F) => string = () => "",
): Iterable<[earlier: F, later: F]> {
  const slots = new Map<string, F[]>();
  for (const fact of facts) {
    const slot = slotOf(fact);
    const before = slots.get(slot);
    const earlier = before && nearestRival(before, fact);
    if (earlier) yield [earlier, fact];
    if (before) before.push(fact);
    else slots.set(slot, [fact]);
  }
}
