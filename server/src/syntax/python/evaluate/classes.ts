import { ensure } from "../../../core/collections";
import { CallSite } from "./call";
import { definedName, nameChanged } from "../parse/names";
import { statementsIn, ownerOf, type Statement } from "../parse/outline";
import type { Call } from "../reader";
import { Scope } from "./scope";
import { NONE, UNKNOWN, type Native, type PythonFunction, type Value } from "../values/values";

/** `self.ops = [op for op in self.ops if …]` only takes items away, so each that was there may still be. */
const FILTERS_ITSELF = /^self\.(\w+)\s*=\s*\[\s*(\w+)\s+for\s+\2\s+in\s+self\.\1\s+if\b/;
const fieldsChangedByClass = new WeakMap<Statement, ReadonlySet<string>>();

/** A class of the workspace. Its body and its bases are evaluated only as attributes are asked for. */
export class PythonClass implements Native {
  readonly kind = "native";
  readonly scope: Scope;
  private bases: readonly Value[] | undefined;

  constructor(
    private readonly statement: Statement,
    private readonly outer: Scope,
  ) {
    this.scope = outer.nested({ owner: statement });
  }

  get registers(): boolean {
    return this.outer.evaluation.relevanceOf(this.outer.module).leadsOn(this.statement);
  }

  attribute(name: string): Value | undefined {
    return this.member(name, undefined);
  }

  call(call: Call): Value {
    const instance = new Instance(this, call);
    if (this.registers) instance.initialize();
    return instance;
  }

  /** `asked` is the class that the look-up began at, which an inherited class method gets as `cls`. */
  member(name: string, instance: Instance | undefined, asked: PythonClass = instance?.type ?? this): Value | undefined {
    if (!this.scope.binds(name)) return this.inherited(name, instance, asked);
    const value = this.scope.lookUp(name);
    const kinds = this.decoratorsOf(name);
    if (value.kind !== "function" || kinds.includes("staticmethod")) return value;
    if (kinds.some((kind) => /property$|\.setter$/.test(kind))) return UNKNOWN;
    const receiver = kinds.includes("classmethod") ? asked : instance;
    return receiver ? bound(value, receiver) : value;
  }

  inherited(name: string, instance: Instance | undefined, asked?: PythonClass): Value | undefined {
    const { evaluation, module } = this.outer;
    this.bases ??= this.outer.at(this.statement, () => {
      const syntax = module.syntax(this.statement);
      return syntax?.kind === "sequence" ? syntax.items.map(({ value }) => evaluation.evaluate(value, this.outer)) : [];
    });
    for (const base of this.bases) {
      const value =
        base instanceof PythonClass ? evaluation.deeper(() => base.member(name, instance, asked)) : undefined;
      if (value) return value;
    }
    return undefined;
  }

  decoratorsOf(name: string): string[] {
    const { module } = this.outer;
    const definition = module.names(this.statement).binders.get(name)?.at(-1);
    return definition?.decorators.map((range) => module.slice(range).trim()) ?? [];
  }

  /** The annotated names, which a data class or named tuple takes as arguments. */
  fields(): string[] {
    const { module } = this.outer;
    return this.statement.body.flatMap(
      ({ keyword, head }) => (!keyword && /^(\w+)\s*:/.exec(module.slice(head))?.[1]) || [],
    );
  }

  /** Whether a method other than `__init__` may change the attribute. */
  changesLater(name: string): boolean {
    const { text } = this.outer.module;
    return ensure(fieldsChangedByClass, this.statement, () => fieldsChanged(text, this.statement)).has(name);
  }
}

export class Instance implements Native {
  readonly kind = "native";
  private readonly attributes = new Map<string, Value>();

  constructor(
    readonly type: PythonClass,
    private construction: Call | undefined,
  ) {}

  /** An instance that a method is read with when nobody calls it. What `__init__` registers is read by itself. */
  static anyOf(type: PythonClass): Instance {
    const { evaluation, module } = type.scope;
    const init = type.attribute("__init__");
    const span = init?.kind === "function" ? init.span : module.span({ start: 0, end: 0 });
    const { here } = new Scope(evaluation, module, { parent: type.scope, muted: true });
    const more = { ...UNKNOWN, parameterOf: init && span };
    return new Instance(type, new CallSite(here, span, { positional: [], keywords: new Map(), more }));
  }

  initialize(): void {
    const call = this.construction;
    if (!call) return;
    this.construction = undefined;
    const init = this.type.member("__init__", this);
    if (init) return void call.passTo(init);
    for (const [index, name] of this.type.fields().entries()) {
      const argument = call.argument(index, name);
      if (argument) this.attributes.set(name, argument.value);
    }
  }

  attribute(name: string): Value | undefined {
    this.initialize();
    const value = this.attributes.get(name) ?? this.type.member(name, this);
    const isSettled = !value || value.kind === "function" || !this.type.changesLater(name);
    return isSettled ? value : this.type.scope.evaluation.either([value, UNKNOWN]);
  }

  store(name: string, value: Value, certain: boolean): void {
    this.initialize();
    const earlier = certain ? undefined : this.attributes.get(name);
    this.attributes.set(name, earlier ? this.type.scope.evaluation.either([earlier, value]) : value);
  }

  call(call: Call): Value {
    return call.passTo(this.attribute("__call__") ?? UNKNOWN);
  }
}

function fieldsChanged(text: string, type: Statement): Set<string> {
  const changed = statementsIn(type).flatMap((statement) => {
    const method = ownerOf(statement);
    const code = text.slice(statement.start, statement.head.end);
    const target = /^(?:self|cls)\.(\w+)/.exec(code)?.[1];
    if (target === undefined || FILTERS_ITSELF.test(code) || !nameChanged(text, statement)) return [];
    return method && definedName(text, method).name !== "__init__" ? [target] : [];
  });
  return new Set(changed);
}

function bound(method: PythonFunction, receiver: Value): PythonFunction {
  return {
    ...method,
    signature() {
      const signature = method.signature();
      const [first, ...rest] = signature?.parameters ?? [];
      return signature && { returns: signature.returns, parameters: first?.kind === "*" ? [first, ...rest] : rest };
    },
    call: (call) => method.call(call.after([{ value: receiver, span: call.span }])),
  };
}

/** What `super()` gives in a method. */
export function superOf(method: Scope): Value {
  const { parent } = method.options;
  const self = method.lookUp("self");
  const owner = parent?.options.owner;
  const type = owner && parent.options.parent?.lookUp(definedName(method.module.text, owner).name);
  if (!(type instanceof PythonClass) || !(self instanceof Instance)) return NONE;
  return { kind: "native", attribute: (name) => type.inherited(name, self) };
}
