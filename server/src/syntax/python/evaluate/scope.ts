import { ensure } from "../../../core/collections";
import type { Span } from "../../../core/span";
import { BUILT_IN_NAMES } from "../values/builtins";
import type { Api } from "../api";
import type { Project } from "../modules/project";
import type { Relevance } from "../modules/relevance";
import type { Expression } from "../parse/ast";
import type { Output } from "./output";
import type { PythonModule } from "../modules/module";
import type { NameTable } from "../parse/names";
import { contains, countBefore, type Range, type Statement } from "../parse/outline";
import { UNKNOWN, type Test, type Value } from "../values/values";

/** What a statement that has run gives each name that it binds. */
export type Bindings = (name: string) => Value | undefined;

/** A statement in one run of its scope. */
export interface Place {
  readonly scope: Scope;
  readonly statement: Statement | undefined;
}

/**
 * What the evaluator's parts need of the reading that they belong to. Statements hold expressions, which call functions,
 * which hold statements, so each part reaches the others through this. `evaluation.ts` implements and explains it.
 */
export interface Evaluator {
  readonly unit: PythonModule;
  readonly api: Api;
  readonly project: Project;
  readonly output: Output;
  isFruitless(mayRegister: boolean): boolean;
  readonly evaluate: (expression: Expression, scope: Scope) => Value;
  execute(statement: Statement, scope: Scope): Bindings | undefined;
  runBody(scope: Scope): Value;
  runEffects(scope: Scope): void;
  choose(arm: Statement, scope: Scope): Choice;
  conditionOf(arm: Statement, scope: Scope): Value;
  step(): number;
  noteProgress(): void;
  deeper<T>(work: () => T): T;
  scopeOf(file: string): Scope;
  relevanceOf(module: PythonModule): Relevance;
  knownAs(module: PythonModule, global: string): Value | undefined;
  either(values: readonly Value[]): Value;
  readIfUncalled(definition: Statement, closure: Scope): void;
  enter(definition: Statement, from: Place): boolean;
  markUnparsed(scope: Scope, range: Range): void;
}

interface ScopeOptions {
  /** The `def`, `class` or loop whose block it runs. A lambda or comprehension has none. */
  readonly owner?: Statement;
  readonly parent?: Scope;
  /** What made it run. Absent for a module, and for a function that is read without a caller. */
  readonly from?: Place;
  readonly call?: { readonly span: Span; readonly callee: Span; readonly hasArguments: boolean };
  /** Its facts are reported by another reading. */
  readonly muted?: boolean;
  /** A pass of a loop that may follow others, so that what the loop assigns is not known at its start. */
  readonly repeated?: boolean;
}

/** An arm of an `if` or `try`: whether it runs, or else the tests that decide. */
export interface Choice {
  readonly taken: boolean | undefined;
  readonly tests: readonly Test[];
}

/**
 * One run of a module, function, class body or loop pass. Statements are not all run in order: looking a name up runs
 * the statements that gave it its value, once.
 */
export class Scope {
  readonly id: number;
  /** Parameters and loop variables. */
  readonly given = new Map<string, Value>();
  /** The statement that is running. Undefined once all have. */
  cursor: Statement | undefined;
  /** Arms that may have left the scope early, so that all that follows runs only if they did not. */
  readonly exits = new Map<Statement, readonly Test[]>();
  /** The `with` statements whose end undoes their registrations. */
  readonly scopedBlocks = new Set<Statement>();
  /** What functions have assigned through `global`. */
  readonly assigned = new Map<string, Value>();
  private table: NameTable | undefined;
  private readonly done = new Map<Statement, Bindings | undefined>();
  // Most scopes need none of these.
  private choices: Map<Statement, Choice> | undefined;
  private conditions: Map<Statement, Value> | undefined;
  private changesRun: Map<string, number> | undefined;

  constructor(
    readonly evaluation: Evaluator,
    readonly module: PythonModule,
    readonly options: ScopeOptions = {},
  ) {
    this.id = evaluation.step();
  }

  get here(): Place {
    return { scope: this, statement: this.cursor };
  }

  /** A scope inside this one that runs as a part of the current statement. */
  nested(options: Pick<ScopeOptions, "owner" | "repeated"> = {}): Scope {
    return new Scope(this.evaluation, this.module, { ...options, parent: this, from: this.here });
  }

  at<T>(statement: Statement | undefined, work: () => T): T {
    const before = this.cursor;
    this.cursor = statement;
    const result = this.evaluation.deeper(work);
    this.cursor = before;
    return result;
  }

  /** Runs a statement unless it has run or is running. */
  once(statement: Statement, run = () => this.evaluation.execute(statement, this)): Bindings | undefined {
    if (!this.done.has(statement)) {
      this.done.set(statement, undefined);
      this.done.set(statement, this.at(statement, run));
    }
    return this.done.get(statement);
  }

  choice(arm: Statement): Choice {
    const choices = (this.choices ??= new Map<Statement, Choice>());
    return ensure(choices, arm, () => {
      choices.set(arm, { taken: undefined, tests: [] });
      return this.evaluation.choose(arm, this);
    });
  }

  condition(arm: Statement): Value {
    this.conditions ??= new Map();
    return ensure(this.conditions, arm, () => this.at(arm, () => this.evaluation.conditionOf(arm, this)));
  }

  /** The statements of this scope that stand around one, outermost first. */
  around(statement: Statement | undefined): Statement[] {
    const outer: Statement[] = [];
    if (!statement?.parent || !this.names) return outer;
    for (let each: Statement | undefined = statement.parent; each && each !== this.options.owner; each = each.parent)
      outer.unshift(each);
    return outer;
  }

  /** Whether a statement has run by the time that `reader` does. Undefined where that is decided at run time. */
  hasRun(statement: Statement, reader: Statement | undefined): boolean | undefined {
    let certain: true | undefined = true;
    for (const arm of this.around(statement)) {
      if (!arm.arms || (reader && contains(arm, reader))) continue;
      const readersArm = reader && arm.arms.find((other) => contains(other, reader));
      if (arm.keyword === "try" && readersArm?.keyword === "else") continue;
      if (readersArm && arm.arms[0]?.keyword !== "try") return false;
      const { taken } = this.choice(arm);
      if (taken === false) return false;
      certain &&= taken;
    }
    return certain;
  }

  lookUp(name: string): Value {
    const value = this.own(name) ?? this.inherited(name);
    this.runChanges(name, value);
    const isShared =
      !this.options.parent && (value.kind === "dictionary" || (value.kind === "sequence" && value.mutable));
    if (isShared) {
      // A table that starts empty, or that functions write to, is filled by code that is not followed.
      const size = value.kind === "sequence" ? value.items.length : value.entries.length;
      if (size === 0 || this.module.isChanged(name)) value.open = true;
    }
    return value;
  }

  /** Whether the scope itself gives the name a value, as a module or a class does for its attributes. */
  binds(name: string): boolean {
    return this.own(name) !== undefined;
  }

  private get names(): NameTable | undefined {
    const { owner, parent } = this.options;
    return (this.table ??= owner || !parent ? this.module.names(owner) : undefined);
  }

  private own(name: string): Value | undefined {
    const known = this.options.parent ? undefined : this.evaluation.knownAs(this.module, name);
    if (known) return known;
    const candidates: Value[] = [];
    if (!this.collect(name, name, candidates)) {
      const before = this.given.get(name) ?? this.carried(name, candidates.length > 0);
      if (before) candidates.push(before);
      else if (candidates.length === 0) this.collect("*", name, candidates);
    }
    const { owner, parent } = this.options;
    if ((!parent || owner?.keyword === "def") && this.module.isRebound(name, owner))
      candidates.push(this.assigned.get(name) ?? UNKNOWN);
    return candidates.length > 0 ? this.evaluation.either(candidates.reverse()) : undefined;
  }

  /** Adds the values that the name may have, latest first. Tells whether the last one added is sure to be bound. */
  private collect(key: string, name: string, candidates: Value[]): boolean {
    const binders = this.names?.binders.get(key);
    if (!binders) return false;
    for (let index = countBefore(binders, this.cursor?.start ?? Infinity); index-- > 0;) {
      const binder = binders[index];
      const hasRun = binder && this.hasRun(binder, this.cursor);
      if (!binder || hasRun === false) continue;
      this.evaluation.step();
      const value = this.once(binder)?.(name);
      if (!value && key === "*") continue;
      candidates.push(value ?? UNKNOWN);
      if (hasRun) return true;
    }
    return false;
  }

  /** What a name holds before this scope binds it, where that is not simply the outer scope's. */
  private carried(name: string, maybeBound: boolean): Value | undefined {
    const { owner, repeated } = this.options;
    if (!owner || !this.names?.binders.has(name)) return undefined;
    if (repeated) return UNKNOWN;
    const isLocal = owner.keyword === "def" && !this.names.outer.has(name);
    if (isLocal) return maybeBound ? undefined : UNKNOWN;
    return maybeBound ? this.inherited(name) : undefined;
  }

  private inherited(name: string): Value {
    const { owner, parent, from, call } = this.options;
    const outer = owner?.keyword === "def" ? parent?.outsideClasses() : parent;
    // A loop or class body sees the names as they were when it ran, however late it is evaluated.
    if (outer && !call && from?.scope === outer) return outer.at(from.statement, () => outer.lookUp(name));
    if (outer) return outer.lookUp(name);
    return BUILT_IN_NAMES.has(name) ? { kind: "reference", name: `builtins.${name}` } : UNKNOWN;
  }

  private outsideClasses(): Scope | undefined {
    return this.options.owner?.keyword === "class" ? this.options.parent?.outsideClasses() : this;
  }

  private runChanges(name: string, value: Value): void {
    if (value.kind !== "sequence" && value.kind !== "dictionary" && value.kind !== "native") return;
    const changers = this.names?.changers.get(name);
    if (!changers) return;
    this.changesRun ??= new Map();
    const due = countBefore(changers, this.cursor?.start ?? Infinity);
    for (let next; (next = this.changesRun.get(name) ?? 0) < due;) {
      this.changesRun.set(name, next + 1);
      const changer = changers[next];
      if (changer && this.hasRun(changer, undefined) !== false) this.once(changer);
    }
  }
}
