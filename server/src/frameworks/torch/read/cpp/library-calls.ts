import type { FactSink } from "../../../../core/fact";
import type { Branch } from "../../../../core/scope";
import { removalOf, type Code, type TokenRange } from "../../../../syntax/cpp/parse/code";
import { parseExpression, parseOperand, unchain } from "../../../../syntax/cpp/parse/expression";
import { itemsIn } from "../../../../syntax/cpp/parse/lists";
import { definitionOf, lookUp } from "../../../../syntax/cpp/names/look-up";
import { markUnread, unreadIn } from "../register";
import { linkRemoval, siteAt, type LibraryVariable } from "./binding";
import { markMaybeDefined } from "./define";
import { readMethod } from "./methods";

const MACRO_NAME = /^_*[A-Z][A-Z\d_]{2,}$/;
const HARMLESS_MACRO = /CHECK|ASSERT|EXPECT|WARN|LOG|FAIL|SKIP|PRAGMA|DIAGNOSTIC|UNUSED/;
const MOST_FOLLOWED_CALLS = 1000;
const DEEPEST_CALL = 8;
const LONGEST_CONDITIONAL = 500;

/** Finds what is done with a library's variable. */
export class LibraryCalls {
  private readonly followed: TokenRange[] = [];

  constructor(readonly sink: FactSink) {}

  read(binding: LibraryVariable, depth = 0): void {
    const { code, from, to } = binding.range;
    // A statement can move to another block only while nothing that it might use has been declared.
    let movable = true;
    for (let at = from; at < to; at++) {
      const text = code.text(at);
      const startsStatement = /^(?:[;{}]|else)$/.test(code.text(at - 1));
      if (text === binding.variable && !/^(?:\.|->|::)$/.test(code.text(at - 1))) {
        at = this.use(binding, at, movable && code.parent(at) === from - 1, depth) - 1;
      } else if (startsStatement && text !== ";") {
        movable = false;
        if (isUnknownMacro(code, at)) at = this.unknownMacros(binding, at) - 1;
      }
    }
    this.missingInclude(binding);
  }

  /** Whether the function body that opens here was read for a caller's library. */
  hasFollowed(code: Code, open: number): boolean {
    return this.followed.some((body) => body.code === code && body.from === open);
  }

  /** Gives the index after what it read. */
  private use(binding: LibraryVariable, at: number, movable: boolean, depth: number): number {
    const { code } = binding.range;
    if (code.text(at + 1) !== ".") {
      if (/^[(,=&]$/.test(code.text(at - 1)) && /^[),;]$/.test(code.text(at + 1))) this.passedOn(binding, at, depth);
      return at + 1;
    }
    const chain = parseOperand(code, at, binding.range.to);
    const { calls } = unchain(chain);
    const statement = calls.length === 1 ? removalOf(chain) : undefined;
    const arm = conditionalArm(code, at);
    for (const call of calls) {
      // What follows `class_` defines the class's methods.
      if (call.name === "class_") break;
      const range = call === calls[0] ? code.range(at, call.to) : call;
      const { sink, span, flow } = siteAt(range, this.sink, binding);
      const site = {
        sink,
        span,
        flow: arm ? { ...flow, branches: [...(flow?.branches ?? []), arm] } : flow,
        removal: calls.length > 1 ? linkRemoval(call) : statement,
      };
      readMethod(call, binding, site, movable ? statement : undefined);
    }
    return Math.max(chain.to, at + 1);
  }

  private passedOn(binding: LibraryVariable, at: number, depth: number): void {
    const { code } = binding.range;
    const open = code.parent(at);
    if (code.text(open) === "[" || HARMLESS_MACRO.test(code.text(open - 1))) return;
    const callee = code.text(open) === "(" ? calleeBinding(binding, open, at) : undefined;
    if (!callee || depth >= DEEPEST_CALL || this.followed.length >= MOST_FOLLOWED_CALLS) {
      const range = code.text(open) === "(" ? code.range(open - 1, code.after(open)) : code.range(at, at + 1);
      const reason = "the library is passed to code that is not followed";
      // A helper that is given a library and a name may well define that op.
      const items = code.text(open) === "(" && binding.library.kind !== "IMPL" ? itemsIn(code, open) : undefined;
      for (const item of items ?? []) markMaybeDefined(siteAt(range, this.sink), parseExpression(item), reason);
      return this.unread(binding, range, reason);
    }
    this.followed.push(callee.range.code.range(callee.range.from - 1, callee.range.to));
    this.read(callee, depth + 1);
  }

  /** Such macros often end in their own semicolon, so that one use follows straight on another. */
  private unknownMacros(binding: LibraryVariable, from: number): number {
    const { code } = binding.range;
    let at = from;
    while (isUnknownMacro(code, at)) {
      const to = code.text(at + 1) === "(" ? code.after(at + 1) : at + 1;
      this.unread(
        binding,
        code.range(at, to),
        `the macro \`${code.text(at)}\` is not defined in any header that was found`,
      );
      at = to;
    }
    return at;
  }

  private missingInclude(binding: LibraryVariable): void {
    const { range, block } = binding;
    const text = block && range.code.unit.textOf(block.body.file)?.slice(block.body.start, block.body.end);
    const header = text && /^\s*#\s*include\s*["<](?:.*\/)?(.+?)[">]/m.exec(text)?.[1];
    if (!header || range.code.segments.some((segment) => segment.file.path.endsWith(header))) return;
    this.unread(
      binding,
      range.code.range(range.from - 1, range.from),
      `${header}, included in this block, was not read`,
    );
  }

  private unread({ library }: LibraryVariable, range: TokenRange, reason: string): void {
    markUnread(siteAt(range, this.sink), unreadIn(library), library.namespace, reason);
  }
}

/** The calls that follow a statement's first `?` are each taken for an arm of it. */
function conditionalArm(code: Code, at: number): Branch | undefined {
  let question: number | undefined;
  for (let before = at - 1; before > at - LONGEST_CONDITIONAL && !/^[;{}]?$/.test(code.text(before)); before--) {
    if (code.text(before) === "?") question = before;
    if (code.text(before) === ")") before = Math.min(before, code.partner(before));
  }
  return question === undefined ? undefined : { choice: `${code.unit.file}:?${question}`, arm: at };
}

function isUnknownMacro(code: Code, at: number): boolean {
  const name = code.text(at);
  if (!MACRO_NAME.test(name) || HARMLESS_MACRO.test(name) || name.includes("TORCH_LIBRARY")) return false;
  return /^[(;}]$/.test(code.text(at + 1)) && code.block(code.parent(at))?.kind !== "initializer";
}

/** The same library under its name in the function that it is passed to, where that is in this unit's own code. */
function calleeBinding(binding: LibraryVariable, open: number, argument: number): LibraryVariable | undefined {
  const { code } = binding.range;
  const path = [code.text(open - 1)];
  for (let at = open - 2; code.text(at) === "::" && code.isIdentifier(at - 1); at -= 2) path.unshift(code.text(at - 1));
  const declarations = code.isIdentifier(open - 1) ? lookUp(path, code.range(open - 1, open)) : [];
  const isDefinedHere = declarations.some(
    (each) => each.code === code && each.kind === "function" && each.signature.body,
  );
  const callee = isDefinedHere ? definitionOf(declarations) : undefined;
  const body = callee?.kind === "function" && !callee.isTemplate ? callee.signature.body : undefined;
  const position = itemsIn(code, open)?.findIndex((item) => item.from === argument) ?? -1;
  const variable = callee?.kind === "function" ? callee.signature.parameters[position]?.name : undefined;
  // An empty body may be one that was skipped as having nothing of interest.
  if (!body || variable === undefined || body.to - body.from <= 2) return undefined;
  return { ...binding, variable, range: code.range(body.from + 1, body.to - 1), block: undefined };
}
