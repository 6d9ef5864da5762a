// A handle is a dotted name through which a module may reach an op: `torch.ops`, and `aten` after `aten = torch.ops.aten`.
// This file finds handles and their mentions by text alone, so it may find too many. The evaluator has the last word.
import { ensure } from "../../../core/collections";
import { WordSearch } from "../../../core/text/word-search";
import type { Api } from "../api";
import type { PythonModule } from "../modules/module";
import type { Expression } from "../parse/ast";
import { boundName, topPackage, type Import } from "../parse/imports";
import { definedName } from "../parse/names";
import { codeIn } from "../parse/lines";
import { isDefinition, ownerOf, statementAt, type Statement } from "../parse/outline";
import { dottedName } from "../parse/walk";

const NAME_PART = /[\w\u0080-\uffff]/;

/** How a module spells these qualified names, given its imports: `th.ops` after `import torch as th`. */
export function spellingsOf(names: readonly string[], imports: readonly Import[]): string[] {
  const spellings = new Set(names);
  const packages = names.map(topPackage);
  const renames = ({ module, name, alias }: Import) =>
    (name ?? alias) !== undefined && packages.includes(topPackage(module));
  for (const each of imports.filter(renames)) {
    const imported = each.name === undefined ? each.module : `${each.module}.${each.name}`;
    for (const name of names) {
      if (isPrefix(name, imported)) spellings.add(boundName(each));
      else if (isPrefix(imported, name)) spellings.add(boundName(each) + name.slice(imported.length));
    }
  }
  return [...spellings];
}

/** The handles that a module has by itself, and not from another module of the workspace. */
export function rootHandles(api: Api, imports: readonly Import[]): string[] {
  const generated = imports.filter(({ module, name }) => api.isRootModule(name ? `${module}.${name}` : module));
  return [...spellingsOf(api.roots, imports), ...generated.map((each) => each.alias ?? each.name ?? each.module)];
}

function isPrefix(start: string, name: string): boolean {
  return name.startsWith(start) && (name.length === start.length || name[start.length] === ".");
}

export class Handles {
  /** For each statement, the offsets at which a handle starts. */
  readonly mentions = new Map<Statement, number[]>();
  /** The module's own globals among the handles. */
  readonly globals = new Set<string>();
  /** Some handle is an attribute of `self`. */
  hasFields = false;
  /** The handles of each scope, and those of them that are still to be searched for. */
  private readonly known = new Map<Statement | undefined, Set<string>>();
  private readonly pending = new Map<Statement | undefined, string[]>();

  constructor(
    private readonly module: PythonModule,
    handles: readonly string[],
    makers: readonly string[],
  ) {
    for (const handle of handles) this.queue(handle, undefined);
    for (const maker of makers) {
      for (let at = 0; (at = module.text.indexOf(maker, at)) >= 0; at += maker.length) this.noteMaker(at);
    }
    // A map's iteration takes in what is added on the way.
    for (const [owner, found] of this.pending) {
      this.pending.delete(owner);
      this.search(found, owner);
    }
  }

  /** Adds the mentions of names that are no handles, and makes none of what they are assigned to. */
  addMentionsOf(names: readonly string[]): void {
    this.find(names, undefined, (statement, at) => ensure(this.mentions, statement, () => []).push(at));
  }

  private queue(handle: string, owner: Statement | undefined): void {
    const known = ensure(this.known, owner, () => new Set());
    if (handle !== "_" && known.size < known.add(handle).size) ensure(this.pending, owner, () => []).push(handle);
  }

  private search(handles: readonly string[], owner: Statement | undefined): void {
    this.find(handles, owner, (statement, at) => {
      ensure(this.mentions, statement, () => []).push(at);
      const syntax = statement.keyword === "" && statement.equals >= 0 ? this.module.syntax(statement) : undefined;
      if (syntax?.kind === "assignment" && handsOn(syntax.value, at)) this.bind(syntax.targets, statement);
    });
  }

  private find(
    names: readonly string[],
    owner: Statement | undefined,
    visit: (statement: Statement, at: number) => void,
  ): void {
    const base = owner?.head.end ?? 0;
    const text = this.module.text.slice(base, owner?.end);
    new WordSearch(names).search(text, (name, at) => {
      if (text[at - 1] === "." || NAME_PART.test(text.charAt(at - 1) + text.charAt(at + name.length))) return;
      const statement = this.statementAt(base + at);
      if (statement && statement.keyword !== "import" && statement.keyword !== "from") visit(statement, base + at);
    });
  }

  private noteMaker(at: number): void {
    const statement = this.statementAt(at);
    if (!statement) return;
    if (isDefinition(statement) && at < statement.head.start) {
      this.add(definedName(this.module.text, statement).name, ownerOf(statement));
    } else if (statement.keyword === "" && statement.equals >= 0) {
      const syntax = this.module.syntax(statement);
      if (syntax?.kind === "assignment") this.bind(syntax.targets, statement);
    }
  }

  private bind(targets: readonly Expression[], statement: Statement): void {
    for (const target of targets) {
      if (target.kind === "sequence")
        this.bind(
          target.items.map(({ value }) => value),
          statement,
        );
      const name = dottedName(target);
      if (name === undefined) continue;
      if (target.kind === "name") this.add(name, ownerOf(statement));
      else if (name.startsWith("self.")) this.addField(name);
    }
  }

  private add(name: string, owner: Statement | undefined): void {
    if (owner?.keyword === "class") this.addField(`self.${name}`);
    else if (!owner && name !== "_") this.globals.add(name);
    this.queue(name, owner);
  }

  private addField(name: string): void {
    this.hasFields = true;
    this.queue(name, undefined);
  }

  private statementAt(offset: number): Statement | undefined {
    const statement = statementAt(this.module.outline, offset);
    return statement && offset < statement.head.end ? statement : undefined;
  }
}

/** Whether an expression's value may be what the name at an offset leads to, and not the result of calling that. */
function handsOn(expression: Expression, offset: number): boolean {
  if (offset < expression.start || offset >= expression.end) return false;
  switch (expression.kind) {
    case "name":
      return true;
    case "attribute":
      return handsOn(expression.object, offset);
    case "call":
      return (
        dottedName(expression.callee) === "getattr" && expression.items.some(({ value }) => handsOn(value, offset))
      );
    case "operation":
      return /^(if|or|and)$/.test(expression.operator) && expression.operands.some((each) => handsOn(each, offset));
    case "sequence":
      return !expression.mutable && expression.items.some(({ value }) => handsOn(value, offset));
    default:
      return false;
  }
}

/** The dotted name that starts at an offset of a statement, unless that is in a string or a comment. */
export function dottedNameAt({ text }: PythonModule, statement: Statement, offset: number): string | undefined {
  const code = codeIn(text, { start: statement.start, end: statement.head.end });
  return /^\w+(?:\.\w+)*/.exec(code.slice(offset - statement.start))?.[0];
}
