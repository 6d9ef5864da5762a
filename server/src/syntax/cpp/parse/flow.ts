import { ensure } from "../../../core/collections";
import type { Branch, Flow } from "../../../core/scope";
import type { Code } from "./code";
import { checkNesting } from "../limits";
import { siteOf } from "../lex/token";

interface Arm extends Branch {
  readonly from: number;
  readonly to: number;
}

const armsByBody = () => new Map<number, Arm[]>();

/** When the code at a token runs: under which `#if`, in which function, and in which arms of `if`, `switch` or `try`. */
export function flowAt(code: Code, index: number): Flow {
  const token = code.tokens[index];
  if (!token) return {};
  const segment = code.segmentAt(token.expansion?.use ?? token);
  const body = code.functionAround(index);
  const branches = body < 0 ? [] : armsOf(code, body).filter((arm) => arm.from <= index && index < arm.to);
  return {
    assumes: segment?.conditions.assumes ?? token.expansion?.assumes,
    off: segment?.conditions.off,
    template: code.unit.main.isTemplate || undefined,
    body: body < 0 || runsAtLoad(code, body) ? undefined : placeName(code, body),
    branches: branches.length > 0 ? branches.map(({ choice, arm }) => ({ choice, arm })) : undefined,
  };
}

/** A registration block, a lambda called on the spot, or a function that either of those or an initializer calls. */
function runsAtLoad(code: Code, body: number): boolean {
  if (isBlockOrCalledLambda(code, body)) return true;
  const name = code.partner(body - 1) - 1;
  return code.uses(code.text(name)).some((use) => {
    if (use === name || code.text(use + 1) !== "(") return false;
    const caller = code.functionAround(use);
    if (caller < 0) return code.text(use - 1) === "=" && code.block(code.parent(use))?.kind !== "class";
    return isBlockOrCalledLambda(code, caller) && !armsOf(code, caller).some((arm) => arm.from <= use && use < arm.to);
  });
}

function isBlockOrCalledLambda(code: Code, body: number): boolean {
  const end = code.partner(body);
  return code.unit.isTrigger(code.text(code.partner(body - 1) - 1)) || (end >= 0 && code.text(end + 1) === "(");
}

function placeName(code: Code, index: number): string {
  const token = code.tokens[index];
  return token ? `${siteOf(token).file}:${siteOf(token).start}:${token.start}` : "";
}

function armsOf(code: Code, body: number): Arm[] {
  return ensure(code.derived(armsByBody), body, () => findArms(code, body));
}

/** Outer arms come before those inside them. */
function findArms(code: Code, body: number): Arm[] {
  const arms: Arm[] = [];
  const bodyEnd = code.partner(body) < 0 ? code.tokens.length : code.partner(body);

  const arm = (choice: number, number: number, from: number, depth: number): number => {
    const to = statement(from, depth + 1);
    arms.push({ choice: placeName(code, choice), arm: number, from, to });
    return to;
  };

  const conditional = (start: number, depth: number): number => {
    let [at, number] = [start, 0];
    for (; code.text(at) === "if"; at++) {
      const from = code.after(code.text(at + 1) === "(" ? at + 1 : at + 2);
      at = arm(start, number++, from, depth);
      if (code.text(at) === "else") continue;
      // What follows an early exit runs only where the exit was not taken.
      const exits = code.tokens.slice(from, at).some((token) => token.text === "return");
      if (exits) arms.push({ choice: placeName(code, start), arm: number, from: at, to: bodyEnd });
      return at;
    }
    return arm(start, number, at, depth);
  };

  const block = (open: number, depth: number, switchAt = -1): number => {
    const end = code.partner(open) < open ? bodyEnd : code.partner(open);
    for (let at = open + 1, label = 0; at < end;) {
      if (switchAt >= 0 && /^(case|default)$/.test(code.text(at))) {
        while (at < end && code.text(at++) !== ":");
        label++;
      } else {
        at = switchAt < 0 ? statement(at, depth + 1) : arm(switchAt, label, at, depth);
      }
    }
    return end + 1;
  };

  function statement(start: number, depth: number): number {
    checkNesting(depth >> 1);
    const text = code.text(start);
    if (text === "{") return block(start, depth);
    if (text === "if") return conditional(start, depth);
    if (text === "for" || text === "while") return statement(code.after(start + 1), depth + 1);
    if (text === "do") return statement(start + 1, depth + 1);
    if (text === "switch") return block(code.after(start + 1), depth, start);
    let at = start;
    if (text === "try") {
      at = arm(start, 0, at + 1, depth);
      for (let number = 1; code.text(at) === "catch"; number++) at = arm(start, number, code.after(at + 1), depth);
      return at;
    }
    while (at < bodyEnd && !/^(;|\}|if|else)$/.test(code.text(at))) at = code.after(at);
    return code.text(at) === ";" || at === start ? at + 1 : at;
  }

  block(body, 0);
  return arms.sort((a, b) => a.from - b.from || b.to - a.to);
}
