import { countLeading } from "../../../core/collections";
import { LimitError } from "../../../core/errors";
import { endOfPlainBody, lineStartWithin, scanLine, skipBlank } from "./lines";

const MAX_BLOCK_DEPTH = 100;

export interface Range {
  readonly start: number;
  readonly end: number;
}

const HEADERS = new Set("def class if elif else for while try except finally with".split(" "));
const SIMPLE = new Set("return raise break continue import from global nonlocal del assert pass".split(" "));
const LATER_ARMS = new Set(["elif", "else", "except", "finally", "case"]);
const KEYWORDS = new Map([...HEADERS, ...SIMPLE, "match", "case"].map((word) => [word, word]));
const KEYWORD = new RegExp(String.raw`(?:async[ \t]+)?(?:${[...KEYWORDS.keys()].join("|")})(?![\w\u0080-\uffff])`, "y");
const ASYNC = /async[ \t]+/y;
/** Shared by all simple statements, to which nothing is ever added. */
const NO_BODY: Statement[] = [];
const NO_DECORATORS: readonly Range[] = [];

/** A simple statement, or a header with its block. Nothing in it is parsed yet. */
export class Statement implements Range {
  /** At the first decorator, if there is one. */
  readonly start: number;
  /** The clauses of one `if`, `try` or `match`, this one among them. */
  arms: Statement[] | undefined = undefined;
  /** Most functions are never looked into, so this splits a function's body when that is first asked for. */
  splitBody: (() => void) | undefined = undefined;
  private readonly block: Statement[];

  constructor(
    /** Empty for an assignment or an expression. */
    readonly keyword: string,
    start: number,
    /** From the keyword to the colon or the end of the line. */
    readonly head: Range,
    /** The last `=` outside brackets, or -1. */
    readonly equals: number,
    /** Each without its `@`. */
    readonly decorators: readonly Range[],
    readonly parent: Statement | undefined,
  ) {
    this.start = decorators[0] ? decorators[0].start - 1 : start;
    this.block = keyword === "" || SIMPLE.has(keyword) ? NO_BODY : [];
  }

  get body(): Statement[] {
    const { splitBody } = this;
    if (splitBody) {
      this.splitBody = undefined;
      splitBody();
    }
    return this.block;
  }

  get end(): number {
    return this.body.at(-1)?.end ?? this.head.end;
  }
}

export interface Outline {
  readonly body: Statement[];
  /** The `import` and `from` statements, nested ones included. */
  readonly imports: Statement[];
}

/** A header whose block has not ended. */
interface OpenBlock {
  readonly statement: Statement;
  readonly indent: number;
}

/** Splits a module into statements by its brackets, strings and indentation, at a small part of a parser's cost. */
export function outline(text: string): Outline {
  const module: Outline = { body: [], imports: [] };
  split(text, { start: 0, end: text.length }, [], module);
  return module;
}

/** Adds the statements of a stretch of text, which starts the module or follows the colon of the last open block. */
function split(text: string, { start: from, end: limit }: Range, open: OpenBlock[], module: Outline): void {
  let decorators: Range[] = [];
  let indent = open.at(-1)?.indent ?? 0;
  let previousEnd = from;

  for (let start = skipBlank(text, from); start < limit; start = skipBlank(text, previousEnd)) {
    const lineStart = lineStartWithin(text, previousEnd, start);
    const inline = module.body.length > 0 && lineStart === previousEnd;
    if (!inline) indent = start - lineStart;
    while (!inline && (open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const parent = open.at(-1)?.statement;

    KEYWORD.lastIndex = ASYNC.lastIndex = start;
    const hasKeyword = KEYWORD.test(text);
    const headStart = hasKeyword && ASYNC.test(text) ? ASYNC.lastIndex : start;
    const word = (hasKeyword && KEYWORDS.get(text.slice(headStart, KEYWORD.lastIndex))) || "";
    const soft = word === "match" || (word === "case" && parent?.keyword === "match");
    const line = scanLine(text, start, limit, soft || HEADERS.has(word));
    previousEnd = line.next;
    if (text[start] === "@") {
      decorators.push({ start: start + 1, end: line.end });
      continue;
    }
    if (line.end === start) continue;
    const isHeader = HEADERS.has(word) || (soft && line.colon);
    const statement = new Statement(
      isHeader || SIMPLE.has(word) ? word : "",
      start,
      { start: headStart, end: line.end },
      line.equals,
      decorators.length > 0 ? decorators : NO_DECORATORS,
      parent,
    );
    if (decorators.length > 0) decorators = [];
    attach(statement, parent?.body ?? module.body);
    if (word === "import" || word === "from") module.imports.push(statement);
    if (!isHeader) continue;
    if (open.push({ statement, indent }) > MAX_BLOCK_DEPTH)
      throw new LimitError(`its blocks are nested more than ${MAX_BLOCK_DEPTH} deep`);
    const end = word === "def" && !inline ? endOfPlainBody(text, line.next, indent) : undefined;
    if (end === undefined) continue;
    statement.splitBody = split.bind(undefined, text, { start: line.next, end }, [...open], module);
    previousEnd = end;
  }
}

function attach(statement: Statement, block: Statement[]): void {
  const earlier = LATER_ARMS.has(statement.keyword) ? block.at(-1)?.arms : undefined;
  if (earlier || LATER_ARMS.has(statement.keyword) || statement.keyword === "if" || statement.keyword === "try") {
    statement.arms = earlier ?? [];
    statement.arms.push(statement);
  }
  block.push(statement);
}

/** The last statement, nested or not, that starts at or before the offset. */
export function statementAt({ body }: Pick<Outline, "body">, offset: number): Statement | undefined {
  const statement = body[countBefore(body, offset + 1) - 1];
  return (statement && offset >= statement.head.end && statementAt(statement, offset)) || statement;
}

/** All statements of a block or module, nested ones included, in the order of the text. */
export function statementsIn({ body }: Pick<Outline, "body">, found: Statement[] = []): Statement[] {
  for (const statement of body) {
    found.push(statement);
    statementsIn(statement, found);
  }
  return found;
}

/** Those of them that stand in no inner `def` or `class`. */
export function ownStatementsOf({ body }: Pick<Outline, "body">, found: Statement[] = []): Statement[] {
  for (const statement of body) {
    found.push(statement);
    if (!isDefinition(statement)) ownStatementsOf(statement, found);
  }
  return found;
}

/** How many of the sorted ranges start before the offset. */
export function countBefore(ranges: readonly { readonly start: number }[], offset: number): number {
  return countLeading(ranges, ({ start }) => start < offset);
}

export function isDefinition(statement: Statement): boolean {
  return statement.keyword === "def" || statement.keyword === "class";
}

export function isLoop(statement: Statement): boolean {
  return statement.keyword === "for" || statement.keyword === "while";
}

/** The `def` or `class` that a statement stands in. */
export function ownerOf(statement: Statement): Statement | undefined {
  let outer = statement.parent;
  while (outer && !isDefinition(outer)) outer = outer.parent;
  return outer;
}

/** The module-level statement that one stands in. Of an `if` or `try`, its first arm. */
export function outermostOf(statement: Statement): Statement {
  return statement.parent ? outermostOf(statement.parent) : (statement.arms?.[0] ?? statement);
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Which way through its `if`, `try` or `match` an arm is. A `try` body and its `else` are one path. */
export function pathOf(arm: Statement): number {
  return arm.keyword === "else" && arm.arms?.[0]?.keyword === "try" ? 0 : (arm.arms?.indexOf(arm) ?? 0);
}
