// Finds the class that a kernel registers, and gathers what its constructor and `Compute` ask of the op. Template arguments
// are not matched, so where a name has several definitions, only what all of them ask for counts.
import { ensure } from "../../../core/collections";
import { nameAt } from "../../../syntax/cpp/lex/intern";
import { declaredIn, visibleFrom } from "../../../syntax/cpp/names/look-up";
import type { ClassDefinition } from "../../../syntax/cpp/parse/classes";
import { Code } from "../../../syntax/cpp/parse/code";
import { parseExpression } from "../../../syntax/cpp/parse/expression";
import { writtenDeclarations } from "../../../syntax/cpp/parse/written-code";
import type { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import type { Demand } from "../model/facts";
import { requiredAttrs, usedIndices } from "./demands";
import { kernelMembersOf, type KernelMembers, type KernelMethod } from "./kernel-members";
import type { BuilderMacroCall } from "./site";

type Demands = Readonly<Record<KernelMethod["role"], readonly Demand[]>>;

interface FoundClass {
  readonly definition: ClassDefinition;
  readonly members: KernelMembers;
  /** Absent for a class in the unit's own code. */
  readonly header?: SourceFile;
}

const NOTHING: Demands = { constructor: [], compute: [] };
const MOST_STEPS = 8;
const CLASS_HEAD = /\b(?:class|struct) +(?:[A-Z_]+ +)?(\w+)\s*(?:[:<{]|final\b)/g;

const demandsByBlock = () => new Map<number, Map<string, readonly Demand[] | undefined>>();
const writtenMembers = (): { members?: KernelMembers } => ({});

/** All registrations of a class in one block share the result. */
export function demandsOf({ code, from, to, chain, className }: BuilderMacroCall): readonly Demand[] | undefined {
  const angle = className.indexOf("<");
  const name = angle < 0 || className.includes(">::") ? className : className.slice(0, angle);
  const byName = ensure(code.derived(demandsByBlock), code.parent(from), () => new Map());
  return ensure(byName, name, () => {
    const type = parseExpression(code.range(chain.to + 1, to - 1));
    if (type.kind !== "name") return undefined;
    const { constructor, compute } = demandsOfName(type.path, code.scopeAt(from), code, 0);
    return constructor.length + compute.length > 0 ? [...constructor, ...compute] : undefined;
  });
}

function demandsOfName(path: readonly string[], scope: readonly string[], code: Code, steps: number): Demands {
  if (steps > MOST_STEPS || /^(Async)?OpKernel$/.test(path.at(-1) ?? "")) return NOTHING;
  const found = findClass(path, scope, code);
  if (found.length === 0) {
    const [alias, another] = declaredIn(code, path, scope);
    const type = alias?.kind === "alias" && !another ? parseExpression(alias.type) : undefined;
    return alias && type?.kind === "name" ? demandsOfName(type.path, alias.scope, code, steps + 1) : NOTHING;
  }
  const all = found.map((each) => demandsOfClass(each, code, steps));
  return {
    constructor: commonTo(all.map(({ constructor }) => constructor)),
    compute: commonTo(all.map(({ compute }) => compute)),
  };
}

/** A base's constructor always runs, but its `Compute` only where the class has none. */
function demandsOfClass(found: FoundClass, code: Code, steps: number): Demands {
  const { base, scope, open } = found.definition;
  const inherited = base ? demandsOfName(base, scope, code, steps + 1) : NOTHING;
  const mayOverride = found.members.withMacros.has(open);
  return {
    constructor: [...inherited.constructor, ...(demandsOfMethod("constructor", found, code) ?? [])],
    compute: demandsOfMethod("compute", found, code) ?? (mayOverride ? [] : inherited.compute),
  };
}

/** Undefined where the class has no such method. */
function demandsOfMethod(role: KernelMethod["role"], found: FoundClass, code: Code): readonly Demand[] | undefined {
  const { definition, members, header } = found;
  const fullName = ["", ...definition.scope, definition.name].join("::");
  const methodsIn = ({ methods }: KernelMembers) =>
    (methods.get(definition.name) ?? []).filter((each) => each.role === role);
  const outOfLine = (source: KernelMembers) =>
    methodsIn(source).filter(({ within, owner }) => within < 0 && fullName.endsWith(`::${owner.join("::")}`));

  const inside = methodsIn(members).filter(({ within }) => within === definition.open);
  if (inside.length === 0) return undefined;
  const declared = inside.filter(({ body }) => !body).length;
  const outside = [...outOfLine(members), ...(header ? outOfLine(code.derived(kernelMembersOf)) : [])];
  if (header && outside.length < declared) {
    for (const companion of code.unit.companionFilesOf(header.path, definition.name))
      outside.push(...outOfLine(membersIn(companion, code)));
  }
  if (outside.length < declared) return [];
  const read = role === "constructor" ? requiredAttrs : usedIndices;
  const defined = [...inside.filter(({ body }) => body), ...outside];
  return commonTo(defined.map(({ body, context }) => (body && read(body, [context], code.unit)) ?? []));
}

/** Empty unless the primary template is among them, since a specialization may not be the one that is meant. */
function findClass(path: readonly string[], scope: readonly string[], code: Code): FoundClass[] {
  const name = path.at(-1) ?? "";
  const matchesIn = (members: KernelMembers, header?: SourceFile): FoundClass[] =>
    visibleFrom(code, members.classes.get(name) ?? [], path, scope).map((definition) => ({
      definition,
      members,
      header,
    }));
  const hasPrimary = (found: readonly FoundClass[]) => found.some(({ definition }) => !definition.isSpecialization);
  const own = matchesIn(code.derived(kernelMembersOf));
  if (hasPrimary(own)) return own;

  const inHeader = (file: SourceFile) => matchesIn(membersIn(file, code), file);
  const header = code.unit.findInFiles((file) =>
    file !== code.unit.main && file.derived(kernelClassNames).has(name) && hasPrimary(inHeader(file))
      ? file
      : undefined,
  );
  return header ? [...own, ...inHeader(header)] : [];
}

/** The ordinary look-up would expand a header again for each includer. As it is written, it is outlined once for all. */
function membersIn(file: SourceFile, { unit }: Code): KernelMembers {
  return (file.derived(writtenMembers).members ??= kernelMembersOf(new Code(unit, writtenDeclarations(file))));
}

function kernelClassNames({ text }: SourceFile): ReadonlySet<string> {
  const heads = text.includes("OpKernelCon") ? text.matchAll(CLASS_HEAD) : [];
  return new Set(Array.from(heads, ([, name = ""]) => nameAt(name, 0, name.length)));
}

/** A higher index fails wherever a lower one does. */
function commonTo([first = [], ...others]: readonly (readonly Demand[])[]): readonly Demand[] {
  const implies = (other: Demand, demand: Demand) =>
    other.kind === "attr" || demand.kind === "attr"
      ? other.kind === "attr" && demand.kind === "attr" && other.name === demand.name
      : other.kind === demand.kind && other.index >= demand.index;
  return first.filter((demand) => others.every((each) => each.some((other) => implies(other, demand))));
}
