// Whether a `setup.py` or `CMakeLists.txt` chooses between two source files, as by the version of PyTorch.
import { contains, outline, pathOf, statementsIn, type Statement } from "../../syntax/python/parse/outline";
import type { BuildEntry, BuildFile } from "./build-file";

/** For each `if` around a place, by its offset, the arm that the place is in. */
type Arms = ReadonlyMap<number, number>;

/** Whether the build file names both sources, and only ever in different arms of one `if`. */
export function choosesBetween(build: BuildFile, one: string, other: string): boolean {
  const entries = build.entries();
  const armsOf = (source: string) =>
    entries
      .filter(({ path }) => source.endsWith(`/${path.replace(/^.*[})]\/|^(\.\.?\/)+/, "")}`))
      .map((entry) => (build.path.endsWith(".py") ? pythonArms : cmakeArms)(build.text, entry));
  const [ones, others] = [armsOf(one), armsOf(other)];
  const exclude = (a: Arms, b: Arms) => [...a].some(([choice, arm]) => b.has(choice) && b.get(choice) !== arm);
  return ones.length > 0 && others.length > 0 && ones.every((a) => others.every((b) => exclude(a, b)));
}

function pythonArms(text: string, { span }: BuildEntry): Arms {
  const arms = new Map<number, number>();
  const statement = statementsIn(outline(text)).findLast((each) => contains(each, span));
  for (let outer: Statement | undefined = statement; outer; outer = outer.parent)
    if (outer.arms?.[0]) arms.set(outer.arms[0].start, pathOf(outer));
  // As in `"new.cpp" if recent else "old.cpp"`.
  const at = { before: text.slice(0, span.start), after: text.slice(span.end) };
  const ownIf = /^["']\]?\s+(?=if\b)/.exec(at.after);
  if (ownIf) arms.set(span.end + ownIf[0].length, 0);
  else if (/\belse\s+\[?["']$/.test(at.before)) arms.set(at.before.search(/\bif\b(?![^]*\bif\b)/), 1);
  return arms;
}

function cmakeArms(text: string, { span }: BuildEntry): Arms {
  const open: [choice: number, arm: number][] = [];
  for (const { 1: word = "", index } of text.slice(0, span.start).matchAll(/\b(if|elseif|else|endif)\s*\(/gi)) {
    const innermost = open.at(-1);
    if (/^if$/i.test(word)) open.push([index, 0]);
    else if (/^endif$/i.test(word)) open.pop();
    else if (innermost) innermost[1]++;
  }
  return new Map(open);
}
