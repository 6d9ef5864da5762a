import { ensure } from "../../../core/collections";
import { Instance, PythonClass } from "../evaluate/classes";
import type { Evaluation } from "../evaluate/evaluation";
import { syntaxOf } from "../evaluate/functions";
import { Scope } from "../evaluate/scope";
import { namesBound } from "../parse/names";
import { isDefinition, isLoop, type Statement } from "../parse/outline";
import { UNKNOWN } from "../values/values";

/** The scope of any statement of a module, for any call of its function and any pass of its loop. */
export class StatementScopes {
  private readonly scopes = new Map<Statement, Scope>();
  private readonly classes = new Map<Statement | undefined, PythonClass>();

  constructor(
    private readonly evaluation: Evaluation,
    /** Whether `self` is worth knowing, which takes a run of `__init__`. */
    private readonly knowsSelf: boolean,
  ) {}

  of(statement: Statement): Scope {
    const { evaluation } = this;
    evaluation.noteProgress();
    let owner = statement.parent;
    while (owner && !isDefinition(owner) && !isLoop(owner)) owner = owner.parent;
    const block = owner;
    return block ? ensure(this.scopes, block, () => this.inside(block)) : evaluation.scopeOf(evaluation.unit.file);
  }

  private inside(owner: Statement): Scope {
    const parent = this.of(owner);
    const { evaluation, module } = parent;
    if (owner.keyword === "class") {
      const type = parent.at(owner, () => new PythonClass(owner, parent));
      this.classes.set(owner, type);
      return type.scope;
    }
    if (isLoop(owner)) {
      const pass = parent.at(owner, () => parent.nested({ owner, repeated: true }));
      for (const name of namesBound(module.text, owner)) pass.given.set(name, UNKNOWN);
      return pass;
    }
    const scope = new Scope(evaluation, module, { owner, parent });
    const type = this.knowsSelf ? this.classes.get(parent.options.owner) : undefined;
    for (const { name } of syntaxOf(owner, parent)?.parameters ?? [])
      scope.given.set(name, type && name === "self" ? Instance.anyOf(type) : UNKNOWN);
    return scope;
  }
}
