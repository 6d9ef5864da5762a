import { ensure } from "../../../core/collections";
import { LimitError } from "../../../core/errors";
import { unread, type FactSink } from "../../../core/fact";
import type { Api } from "../api";
import type { Expression } from "../parse/ast";
import { choose, conditionOf } from "./choices";
import { Instance } from "./classes";
import { runUncalled } from "./definitions";
import { evaluate } from "./expressions";
import { flowAt, stackOf } from "./flow";
import { alternativesOf, importsBefore } from "../modules/load-order";
import type { PythonModule } from "../modules/module";
import { definedName } from "../parse/names";
import type { Range, Statement } from "../parse/outline";
import { Output } from "./output";
import type { Project } from "../modules/project";
import type { Relevance } from "../modules/relevance";
import { Scope, type Evaluator, type Place } from "./scope";
import { execute, runBody, runEffects } from "./statements";
import { areEqual, unknownFrom, type Value } from "../values/values";

const MAX_STEPS = 1_000_000;
/** What making one fact counts as, since it costs far more than a step of evaluation. */
const FACT_STEPS = 20;
const MAX_DEPTH = 600;
/** Calls are no longer followed after this many steps that gave no fact, so that ordinary code reaches no limit. */
const FRUITLESS_STEPS = 5000;
/** After this many, an uncalled function is read only if it uses an API itself: the file's others just call ops. */
const BARREN_STEPS = 20_000;

/** Reads the registrations of one file: first what runs as it loads, then each function that this did not reach. */
export function readRegistrations(unit: PythonModule, project: Project, sink: FactSink): void {
  new Evaluation(unit, project).read(sink);
  for (const reader of project.api.readers) reader.readText?.(unit, sink);
}

/** The reading of one file. */
export class Evaluation implements Evaluator {
  readonly api: Api;
  readonly output: Output;
  readonly execute = execute;
  readonly runBody = runBody;
  readonly runEffects = runEffects;
  readonly choose = choose;
  readonly conditionOf = conditionOf;
  private steps = 0;
  private depth = 0;
  private lastProgress = 0;
  private lastFact = 0;
  private readonly scopes = new Map<string, Scope>();
  private readonly relevances = new Map<PythonModule, Relevance>();
  private readonly moduleNames = new Map<PythonModule, string | undefined>();
  private readonly functions = new Map<Statement, Scope>();
  private readonly entered = new Map<Statement, Set<Scope | undefined>>();

  constructor(
    readonly unit: PythonModule,
    readonly project: Project,
  ) {
    this.api = project.api;
    this.output = new Output(unit.file, () => (this.lastFact = this.lastProgress = this.steps += FACT_STEPS));
  }

  read(sink: FactSink): void {
    const scope = this.scopeOf(this.unit.file);
    runEffects(scope);
    for (const [definition, closure] of this.functions) {
      const isBarren = this.steps - this.lastFact > BARREN_STEPS;
      if (isBarren && !this.api.clues.in(this.unit.slice(definition)).hasMarker) continue;
      this.noteProgress();
      const isApi = closure === scope && this.knownAs(this.unit, definedName(this.unit.text, definition).name);
      if (!this.entered.has(definition) && !isApi) runUncalled(definition, closure);
    }
    const fileFlow = () => ({
      template: this.unit.isTemplate() || undefined,
      alternatives: alternativesOf(this.unit, this.project),
    });
    this.output.flush(sink, fileFlow, importsBefore(this.unit, this.project));
  }

  readonly evaluate = (expression: Expression, scope: Scope): Value => this.deeper(() => evaluate(expression, scope));

  /** Counts one step of work, and gives a number that no other step has. */
  step(): number {
    if (this.steps >= MAX_STEPS)
      throw new LimitError(`evaluating it takes more than ${MAX_STEPS.toLocaleString("en")} steps`);
    return this.steps++;
  }

  noteProgress(): void {
    this.lastProgress = this.steps;
  }

  /** A function that may register is given longer: its caller may first build a table of hundreds of ops. */
  isFruitless(mayRegister: boolean): boolean {
    return this.steps - this.lastProgress > FRUITLESS_STEPS * (mayRegister ? 20 : 1);
  }

  deeper<T>(work: () => T): T {
    if (++this.depth > MAX_DEPTH) throw new LimitError(`its values depend on one another more than ${MAX_DEPTH} deep`);
    this.step();
    const result = work();
    this.depth--;
    return result;
  }

  scopeOf(file: string): Scope {
    return ensure(this.scopes, file, () => new Scope(this, this.project.module(file)));
  }

  relevanceOf(module: PythonModule): Relevance {
    return ensure(this.relevances, module, () => this.project.relevance(module));
  }

  /** A module's global that is part of an API which a reader knows, as in the framework's own source. */
  knownAs(module: PythonModule, global: string): Value | undefined {
    const prefix = ensure(this.moduleNames, module, () => {
      const name = this.project.finder.nameOf(module.file);
      return name.includes(".") && this.api.knows(name) ? `${name}.` : undefined;
    });
    const isKnown = prefix !== undefined && this.api.knows(prefix + global);
    const isOwn = isKnown && module.names(undefined).binders.get(global)?.at(-1)?.keyword !== "from";
    return isOwn ? { kind: "reference", name: prefix + global } : undefined;
  }

  /** One of several values, earliest first. Fallbacks for what may be missing give way to what registers. */
  either(values: readonly Value[]): Value {
    const [first] = values;
    if (first && values.every((value) => value === first || areEqual(first, value))) return first;
    const [only, second] = values.filter(({ kind }) => kind !== "none");
    if (only?.kind === "reference" && !second && this.api.isBelowRoot(only.name)) return only;
    return values.find((value) => this.mayRegister(value)) ?? unknownFrom(values);
  }

  readIfUncalled(definition: Statement, closure: Scope): void {
    if (closure.module === this.unit && !this.functions.has(definition)) this.functions.set(definition, closure);
  }

  /** Notes a call of a function. Tells whether it is the first on the way from its module or uncalled function. */
  enter(definition: Statement, from: Place): boolean {
    const stack = stackOf(from);
    const root = stack[0]?.scope;
    if (root?.module !== this.unit || stack.some(({ scope }) => scope.options.muted)) return true;
    const roots = ensure(this.entered, definition, () => new Set());
    return roots.size < roots.add(root).size;
  }

  markUnparsed(scope: Scope, range: Range): void {
    if (!this.project.reachesApi(scope.module.file)) return;
    const stack = stackOf(scope.here);
    const fact = { span: scope.module.span(range), reason: "the statement has a syntax error" };
    for (const { unparsedKey: key } of this.api.readers) {
      this.output.add(stack, { topic: unread, key, fact, flow: flowAt(stack) });
    }
  }

  private mayRegister(value: Value): boolean {
    if (value.kind === "reference") return this.api.knows(value.name) && !value.name.startsWith("builtins.");
    if (value instanceof Instance) return value.type.registers;
    return value.kind === "native" || (value.kind === "function" && value.registers === true);
  }
}
