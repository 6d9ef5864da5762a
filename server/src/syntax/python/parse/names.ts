import { ensure } from "../../../core/collections";
import { boundName, parseImports } from "./imports";
import { codeIn } from "./lines";
import { isDefinition, isLoop, type Statement } from "./outline";

/** Which statements of a block give each name a value or change the object in it. A loop stands for its body. */
export interface NameTable {
  readonly binders: ReadonlyMap<string, readonly Statement[]>;
  readonly changers: ReadonlyMap<string, readonly Statement[]>;
  /** Declared `global` or `nonlocal`. */
  readonly outer: ReadonlySet<string>;
}

/** The methods that change a list, set or dictionary. */
export const MUTATORS = new Set("append extend insert add update setdefault pop remove discard clear".split(" "));

const NAME = /[\w\u0080-\uffff]+/g;
const DEFINED = /(?:def|class)\s+([\w\u0080-\uffff]+)/y;
/** What nearly all assignments have. */
const SOLE_TARGET = /(\w+) */y;
const PARAMETER = /(?:^|,)[\s*]*(\w+)/g;
const INNERMOST_BRACKETS = /[([{][^()[\]{}]*[)\]}]/g;
const MEMBER = /([\w\u0080-\uffff]+)\s*[.[]/y;
const MUTATION = new RegExp(String.raw`(\w+)[\w.[\]"']*\.(?:${[...MUTATORS].join("|")})\(`, "y");
const SUPER_INIT = /super\([^()]*\)\.__init__\(/y;

export function nameTable(text: string, block: readonly Statement[]): NameTable {
  const binders = new Map<string, Statement[]>();
  const changers = new Map<string, Statement[]>();
  const outer = new Set<string>();
  const note = (table: Map<string, Statement[]>, name: string, statement: Statement) => {
    const statements = ensure(table, name, () => []);
    if (statements.at(-1) !== statement) statements.push(statement);
  };
  const visit = (statements: readonly Statement[], loop: Statement | undefined) => {
    for (const statement of statements) {
      for (const name of namesBound(text, statement)) note(binders, name, loop ?? statement);
      for (const name of namesDeclaredOuter(text, statement)) outer.add(name);
      const changed = nameChanged(text, statement);
      if (changed !== undefined) note(changers, changed, loop ?? statement);
      if (!isDefinition(statement)) visit(statement.body, loop ?? (isLoop(statement) ? statement : undefined));
    }
  };
  visit(block, undefined);
  return { binders, changers, outer };
}

export function namesBound(text: string, statement: Statement): readonly string[] {
  const { head } = statement;
  switch (statement.keyword) {
    case "def":
    case "class":
      return [definedName(text, statement).name];
    case "import":
    case "from":
      return parseImports(text.slice(head.start, head.end)).map(boundName);
    case "for":
      return plainNames(
        codeIn(text, head)
          .slice("for".length)
          .split(/\bin\b/, 1)
          .join(),
      );
    case "with":
    case "except":
      return [...codeIn(text, head).matchAll(/\bas\b\s*(\([^()]*\)|[^\s,()]+)/g)].flatMap(([, target = ""]) =>
        plainNames(target),
      );
    case "": {
      if (statement.equals < 0) return [];
      SOLE_TARGET.lastIndex = head.start;
      const sole = SOLE_TARGET.exec(text);
      if (sole && SOLE_TARGET.lastIndex === statement.equals) return [sole[1] ?? ""];
      const targets = codeIn(text, { start: head.start, end: statement.equals });
      return plainNames(targets.split(/:|\blambda\b/, 1).join());
    }
    default:
      return [];
  }
}

/** The name whose object a statement such as `name[key] = …` or `name.append(…)` changes. */
export function nameChanged(text: string, statement: Statement): string | undefined {
  if (statement.keyword !== "") return undefined;
  const pattern = statement.equals < 0 ? MUTATION : MEMBER;
  pattern.lastIndex = SUPER_INIT.lastIndex = statement.start;
  return SUPER_INIT.test(text) ? "self" : pattern.exec(text)?.[1];
}

export function namesDeclaredOuter(text: string, { keyword, head }: Statement): readonly string[] {
  return keyword === "global" || keyword === "nonlocal" ? identifiers(codeIn(text, head)).slice(1) : [];
}

/** The names that a statement binds without being their binder: by `:=`, or as the captures of a `case`. */
export function namesCaptured(text: string, { keyword, head }: Statement): readonly string[] {
  const code = codeIn(text, head);
  const assigned = Array.from(code.matchAll(/(\w+)\s*:=/g), ([, name = ""]) => name);
  if (keyword !== "case") return assigned;
  const [pattern = ""] = code.slice("case".length).split(/\bif\b/, 1);
  return [...assigned, ...(pattern.match(/(?<![\w.])[A-Za-z_]\w*\b(?!\s*[.(=])/g) ?? [])];
}

export function definedName(text: string, { head }: Statement): { name: string; start: number; end: number } {
  DEFINED.lastIndex = head.start;
  const found = DEFINED.exec(text);
  const name = found?.[1] ?? "";
  const end = found ? DEFINED.lastIndex : head.start;
  return { name, start: end - name.length, end };
}

/** Those of a `def`, but for `self` and `cls`. */
export function parameterNames(text: string, { keyword, head }: Statement): string[] {
  let list = keyword === "def" ? codeIn(text, head).replace(/^[^(]*\(|\)\s*(?:->[^]*)?$/g, "") : "";
  for (let length = Infinity; list.length < length; list = list.replace(INNERMOST_BRACKETS, "")) length = list.length;
  return Array.from(list.matchAll(PARAMETER), (match) => match[1] ?? "").filter((name) => !/^(self|cls)$/.test(name));
}

export function identifiers(code: string): string[] {
  return code.match(NAME) ?? [];
}

/** The names among assignment targets, without attributes, items and the objects that have them. */
function plainNames(targets: string): string[] {
  return identifiers(targets.replace(/\b\w+(?:\.\w+|\[[^\]]*\]+)+/g, ""));
}
