// Which functions run when `torch.compile(f)` or its like is given one. Only what the text shows for sure is followed:
// names with one binding, `self.method()`, the instances that `__init__` makes, and calls that stand under no condition.
import type { Span } from "../../../core/span";
import type { PythonModule } from "../modules/module";
import type { Project } from "../modules/project";
import type { Expression, ExpressionOf } from "../parse/ast";
import { boundName, parseImports } from "../parse/imports";
import { definedName } from "../parse/names";
import { codeIn } from "../parse/lines";
import { isDefinition, ownerOf, ownStatementsOf, statementsIn, type Statement } from "../parse/outline";
import { dottedName } from "../parse/walk";
import { isSure } from "./surroundings";

const CALLEE = /(?<![\w.])[A-Za-z_][\w.]*(?=\()/g;
/** Any other decorator may keep the function's body from running as it is written, as `custom_op` does. */
const KEEPS_BODY = /^\s*(staticmethod|classmethod|(\w+\.)*(no_grad|inference_mode|compile|function))\b/;
/** These give back the model that they are called on. */
const SAME_MODEL = new Set(["eval", "train", "to", "cuda", "cpu", "half", "float"]);
const ENTRY_METHODS = ["forward", "call", "__call__"];
const MAX_STEPS = 12;

interface Located {
  readonly module: PythonModule;
  readonly statement: Statement;
}

/** What a name stands for: a module, a `def` or `class`, or an instance of a class. */
interface Meaning {
  readonly module: PythonModule;
  readonly statement?: Statement;
  readonly isInstance?: boolean;
}

/** `runner` is the name of a function such as `torch.compile`, in a decorator or with `call`. */
export function reachedFrom(
  at: Located,
  runner: Expression,
  call: ExpressionOf<"call"> | undefined,
  project: Project,
): Span[] {
  const names = new Names(project, at.statement);
  const given = call?.items.find(({ keyword }) => keyword === undefined)?.value;
  const isDecorator = runner.start < at.statement.head.start;
  const start = isDecorator ? { ...at, isInstance: true } : given && names.ofExpression(given, at, 0);

  const reached = new Map<Statement, PythonModule>();
  const add = (meaning: Meaning | undefined) => {
    const { module, statement } = names.calledAs(meaning) ?? {};
    if (module && statement?.decorators.every((range) => KEEPS_BODY.test(module.slice(range))))
      reached.set(statement, module);
  };
  add(start);
  // A map's iteration takes in what is added on the way.
  for (const [definition, module] of reached) {
    for (const statement of ownStatementsOf(definition).filter((each) => !isDefinition(each))) {
      for (const [callee] of codeIn(module.text, statement.head).matchAll(CALLEE)) {
        const meaning = names.ofDotted(callee, { module, statement }, 0);
        if (meaning && isSure(statement, statement.head, module)) add(meaning);
      }
    }
  }
  return [...reached]
    .filter(([definition, module]) => project.mayUseOps(module, definition))
    .map(([definition, module]) => module.span(definedName(module.text, definition)));
}

class Names {
  constructor(
    private readonly project: Project,
    /** In `model = torch.compile(model)`, this statement leaves the name its meaning. */
    private readonly running: Statement,
  ) {}

  /** The `def` that runs when this is called. */
  calledAs(meaning: Meaning | undefined): Meaning | undefined {
    if (meaning?.statement?.keyword !== "class") return meaning;
    return meaning.isInstance ? ENTRY_METHODS.flatMap((name) => this.member(meaning, name, 0) ?? [])[0] : undefined;
  }

  ofExpression(expression: Expression, at: Located, steps: number): Meaning | undefined {
    if (expression.kind !== "call") return this.ofDotted(dottedName(expression) ?? "", at, steps);
    const { callee } = expression;
    if (callee.kind === "attribute" && SAME_MODEL.has(callee.name)) return this.ofExpression(callee.object, at, steps);
    const type = this.ofExpression(callee, at, steps);
    return type?.statement?.keyword === "class" && !type.isInstance ? { ...type, isInstance: true } : undefined;
  }

  ofDotted(dotted: string, at: Located, steps: number): Meaning | undefined {
    const [first = "", ...rest] = dotted.split(".");
    return rest.reduce((object, name) => object && this.member(object, name, steps), this.ofName(first, at, steps));
  }

  private ofName(name: string, { module, statement }: Located, steps: number): Meaning | undefined {
    for (let owner = ownerOf(statement); owner; owner = ownerOf(owner)) {
      if (owner.keyword === "class") {
        if (name === "self") return { module, statement: owner, isInstance: true };
      } else if (module.names(owner).binders.has(name)) {
        return this.bound(name, module, owner, steps);
      } else if (name !== "self" && hasParameter(owner, name, module)) {
        return undefined;
      }
    }
    return this.bound(name, module, undefined, steps);
  }

  private member(object: Meaning, name: string, steps: number): Meaning | undefined {
    const { module, statement, isInstance } = object;
    if (statement?.keyword === "def") return undefined;
    // `Function.apply` runs `forward`.
    const own = this.bound(statement && !isInstance && name === "apply" ? "forward" : name, module, statement, steps);
    if (own || !statement || !isInstance) return own;
    const [store, second] = statementsIn(statement).filter(
      ({ head, equals }) => equals >= 0 && module.slice({ ...head, end: equals }).trim() === `self.${name}`,
    );
    return store && !second ? this.assigned({ module, statement: store }, steps) : undefined;
  }

  private bound(name: string, module: PythonModule, owner: Statement | undefined, steps: number): Meaning | undefined {
    const binders = module.names(owner).binders.get(name) ?? [];
    const [binder, second] = binders.filter((each) => each !== this.running || isDefinition(each));
    if (!binder || second || steps > MAX_STEPS || module.isRebound(name, owner)) return undefined;
    if (isDefinition(binder)) return { module, statement: binder };
    if (binder.keyword === "") return this.assigned({ module, statement: binder }, steps);
    const each = parseImports(module.slice(binder.head)).find((other) => boundName(other) === name);
    const files = each && this.project.filesImported(each, module.file);
    if (files?.submodule !== undefined) return { module: this.project.module(files.submodule) };
    if (!each || files?.module === undefined) return undefined;
    const source = this.project.module(files.module);
    if (each.name !== undefined) return this.bound(each.name, source, undefined, steps + 1);
    return name === (each.alias ?? each.module) ? { module: source } : undefined;
  }

  private assigned(at: Located, steps: number): Meaning | undefined {
    const syntax = steps > MAX_STEPS ? undefined : at.module.syntax(at.statement);
    return syntax?.kind === "assignment" ? this.ofExpression(syntax.value, at, steps + 1) : undefined;
  }
}

function hasParameter(definition: Statement, name: string, module: PythonModule): boolean {
  const syntax = module.syntax(definition);
  return syntax?.kind !== "function" || syntax.parameters.some((parameter) => parameter.name === name);
}
