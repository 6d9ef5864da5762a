import { LimitError } from "../../../core/errors";
import type { FactSink } from "../../../core/fact";
import { editableSpan } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import { attributeOf } from "../evaluate/attributes";
import { Evaluation } from "../evaluate/evaluation";
import type { Scope } from "../evaluate/scope";
import type { PythonModule } from "../modules/module";
import type { Project } from "../modules/project";
import type { Expression, ExpressionOf } from "../parse/ast";
import { definedName } from "../parse/names";
import { ownerOf, type Statement } from "../parse/outline";
import { namesBoundIn, partsOf } from "../parse/walk";
import { UNKNOWN, type Value } from "../values/values";
import { argumentsOf, lastArgumentEnd } from "./call-arguments";
import { dottedNameAt } from "./handles";
import { reachedFrom } from "./reached";
import { StatementScopes } from "./statement-scopes";
import { armsAround, isCaught, isFallback, isSure, surroundingsOf } from "./surroundings";
import type { Use } from "./use";

const REFLECTION: Readonly<Record<string, Use["form"]>> = { getattr: "mention", hasattr: "probe", setattr: "store" };

/** Where a chain of attributes stands. */
interface Position {
  readonly statement: Statement;
  /** The names that a lambda or comprehension around it has taken. */
  readonly shadowed: readonly string[];
  readonly call?: ExpressionOf<"call">;
  readonly isTarget?: boolean;
}

/** One part of a chain such as `torch.ops.demo`, with the value that the chain has so far. */
interface Step {
  readonly value: Value;
  readonly end: number;
  readonly nameSpan?: Span | "computed";
  readonly form?: Use["form"];
}

export function readUses(module: PythonModule, project: Project, sink: FactSink): void {
  const handles = project.handlesOf(module);
  if (handles.mentions.size > 0 || project.importsFromWorkspace(module.file))
    handles.addMentionsOf(project.runnersOf(module));
  if (handles.mentions.size === 0) return;

  const flow = { template: module.isTemplate() || undefined };
  const withFlow: FactSink = { add: (topic, key, fact) => sink.add(topic, key, fact, flow) };
  const reading = new UseReading(module, project, handles.hasFields, withFlow);
  for (const [statement, offsets] of [...handles.mentions].sort(([a], [b]) => a.start - b.start))
    reading.readStatement(statement, offsets);
}

class UseReading {
  private scopes: StatementScopes;

  constructor(
    private readonly module: PythonModule,
    private readonly project: Project,
    private readonly hasFields: boolean,
    private readonly sink: FactSink,
  ) {
    this.scopes = this.newScopes();
  }

  readStatement(statement: Statement, offsets: readonly number[]): void {
    const { module } = this;
    try {
      for (const range of [...statement.decorators, statement.head]) {
        const own = offsets.filter((at) => range.start <= at && at < range.end);
        if (own.length === 0) continue;
        const syntax = range === statement.head ? module.syntax(statement) : module.decorator(range);
        for (const root of syntax ? [syntax] : this.namesAt(own, statement))
          this.visit(root, own, { statement, shadowed: [] });
      }
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      // A name whose value takes too much work is unknown, like any other that cannot be resolved.
      this.scopes = this.newScopes();
    }
  }

  /** Most tests that can be decided are of a version, so none is evaluated unless one is known. */
  private isTaken(arm: Statement): boolean | undefined {
    const isTest = this.project.files.knowsVersions && arm.arms?.[0]?.keyword === "if";
    return isTest ? this.scopes.of(arm).choice(arm).taken : undefined;
  }

  private newScopes(): StatementScopes {
    return new StatementScopes(new Evaluation(this.module, this.project), this.hasFields);
  }

  /** A statement that is half typed still names its ops. */
  private namesAt(offsets: readonly number[], statement: Statement): Expression[] {
    return offsets.flatMap((start) => {
      const name = dottedNameAt(this.module, statement, start);
      return (name && this.module.parseExpression({ start, end: start + name.length })) || [];
    });
  }

  private visit(expression: Expression, offsets: readonly number[], position: Position): void {
    if (!offsets.some((at) => expression.start <= at && at < expression.end)) return;
    const root = rootOf(expression);
    if (root) {
      if (offsets.includes(root.start) && !position.shadowed.includes(root.name)) this.resolve(expression, position);
      const fallback = expression.kind === "call" ? expression.items[2]?.value : undefined;
      if (fallback) this.visit(fallback, offsets, { ...position, call: undefined });
      return;
    }
    const shadowed = [...position.shadowed, ...namesBoundIn(expression)];
    for (const part of partsOf(expression)) {
      const call = expression.kind === "call" && part === expression.callee ? expression : undefined;
      const isTarget = expression.kind === "assignment" && part !== expression.value;
      if (!isTarget || part.kind !== "name")
        this.visit(part, offsets, { statement: position.statement, shadowed, call, isTarget });
    }
  }

  private resolve(chain: Expression, { statement, call, isTarget }: Position): void {
    const { module, project } = this;
    const scope = this.scopes.of(statement);
    const steps = scope.at(statement, () => stepsOf(chain, scope));
    for (const reader of project.api.useReaders) {
      const index = steps.findLastIndex(({ value }) => reader.wants(value));
      const step = steps[index];
      if (!step) continue;
      const isWhole = index === steps.length - 1;
      const ownCall = isWhole ? call : undefined;
      const reflected = steps.slice(0, index + 1).findLast(({ form }) => form && form !== "mention")?.form;
      const owner = ownerOf(statement);
      const use: Use = {
        value: step.value,
        span: module.span({ start: chain.start, end: step.end }),
        nameSpans: [steps[index - 1]?.nameSpan, step.nameSpan],
        form: reflected ?? (ownCall ? "call" : isWhole && isTarget ? "store" : "mention"),
        call: ownCall && argumentsOf(ownCall),
        lastArgumentEnd: ownCall && lastArgumentEnd(ownCall, module),
        within: owner?.keyword === "def" ? module.span(definedName(module.text, owner)) : undefined,
        isSure: () => isSure(statement, chain, module),
        isCaught: () => isCaught(statement, module),
        isFallback: () => isFallback(statement, module),
        isRuledOut: () => armsAround(statement).some((arm) => this.isTaken(arm) === false),
        surroundings: () =>
          surroundingsOf(statement, ownCall ?? chain, module, (arm) => this.isTaken(arm) !== undefined),
        keyword(name) {
          const given = ownCall?.items.find(({ keyword }) => keyword === name)?.value;
          return given && scope.at(statement, () => scope.evaluation.evaluate(given, scope));
        },
        reached: () => reachedFrom({ module, statement }, chain, ownCall, project),
      };
      reader.read(use, this.sink);
    }
  }
}

/** The name that a chain of attributes and `getattr` calls starts with. Undefined for any other expression. */
function rootOf(expression: Expression): ExpressionOf<"name"> | undefined {
  if (expression.kind === "name") return expression;
  if (expression.kind === "attribute") return rootOf(expression.object);
  const object = expression.kind === "call" && formOf(expression) ? expression.items[0]?.value : undefined;
  return object && rootOf(object);
}

function formOf({ callee, items }: ExpressionOf<"call">): Use["form"] | undefined {
  if (callee.kind !== "name" || items.length < 2 || !Object.hasOwn(REFLECTION, callee.name)) return undefined;
  return callee.name === "getattr" && items.length > 2 ? "probe" : REFLECTION[callee.name];
}

function stepsOf(chain: Expression, scope: Scope): Step[] {
  const { evaluation, module } = scope;
  const { end } = chain;
  const after = (object: Expression, name: string | undefined, nameSpan?: Span, form?: Use["form"]): Step[] => {
    const steps = stepsOf(object, scope);
    const value = name === undefined ? UNKNOWN : attributeOf(steps.at(-1)?.value ?? UNKNOWN, name, scope, nameSpan);
    return [...steps, { value, end, nameSpan: nameSpan ?? "computed", form }];
  };
  if (chain.kind === "attribute")
    return after(chain.object, chain.name, module.span({ start: end - chain.name.length, end }));
  const [object, key] = chain.kind === "call" ? chain.items : [];
  if (chain.kind !== "call" || !object || !key) return [{ value: evaluation.evaluate(chain, scope), end }];
  const name = evaluation.evaluate(key.value, scope);
  const text = name.kind === "string" ? name.text : undefined;
  return after(object.value, text?.value, text && editableSpan(text), formOf(chain));
}
