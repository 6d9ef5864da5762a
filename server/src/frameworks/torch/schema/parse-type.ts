import { LimitError } from "../../../core/errors";
import { nearest } from "../../../core/text/nearest";
import { refuse, type SchemaTokens } from "./tokens";
import { isNamed, named, type Alias, type SchemaType } from "./types";

const MAX_NESTING = 100;

const BASES = new Set(
  `Tensor int SymInt float complex bool SymBool str Scalar ScalarType Layout MemoryFormat Device Generator Storage
  Stream QScheme Quantizer Capsule Any NoneType AnyClassType AnyEnumType`.split(/\s+/),
);

const SYNONYMS = new Map([
  ["DeviceIndex", "int"],
  ["ConstQuantizerPtr", "int"],
  ["Dimname", "str"],
  ["None", "NoneType"],
]);

/** How many parts each takes, where that is fixed. */
const GENERICS = new Map([
  ["Dict", 2],
  ["Future", 1],
  ["Await", 1],
  ["RRef", 1],
  ["Union", undefined],
]);

/** What people write out of C++ or Python habit. */
const MEANT = new Map([
  ["double", "float"],
  ["SymFloat", "float"],
  ["int64_t", "int"],
  ["int32_t", "int"],
  ["int64", "int"],
  ["size_t", "int"],
  ["long", "int"],
  ["string", "str"],
  ["String", "str"],
  ["string_view", "str"],
  ["boolean", "bool"],
  ["void", "()"],
  ["dtype", "ScalarType"],
  ["TensorList", "Tensor[]"],
  ["IntArrayRef", "int[]"],
  ["SymIntArrayRef", "SymInt[]"],
]);

interface Dialect {
  /** `aten` and `prim` may use type variables such as `t`. */
  readonly typeVariables: boolean;
  /** PyTorch's own output, some of which its parser would refuse. */
  readonly printed: boolean;
}

export class TypeParser {
  private freshSets = 0;

  constructor(
    private readonly tokens: SchemaTokens,
    private readonly dialect: Dialect,
  ) {}

  /** Only the outermost list of an argument or result may have a size. */
  sizedType(): SchemaType {
    const { tokens } = this;
    const element = this.type(0);
    if (!tokens.take("[")) return element;
    if (tokens.peek().kind !== "number") tokens.expected("`]` or a size");
    const size = Number.parseInt(tokens.next().text);
    tokens.expect("]");
    const list = this.marked({ kind: "list", element, size });
    return tokens.take("?") ? { kind: "optional", element: list } : list;
  }

  private type(depth: number): SchemaType {
    const { tokens } = this;
    let type = this.base(depth + 1);
    for (; ; checkNesting(++depth)) {
      if (tokens.take("?")) {
        if (type.kind !== "optional") type = { kind: "optional", element: type };
      } else if (tokens.at("[") && tokens.at("]", 1)) {
        tokens.next();
        tokens.next();
        type = this.marked({ kind: "list", element: type });
      } else return type;
    }
  }

  private base(depth: number): SchemaType {
    checkNesting(depth);
    const { tokens } = this;
    const token = tokens.peek();
    if (token.text === "(") return { kind: "generic", name: "", parts: this.parts(depth) };
    if (token.text === "__torch__") return this.customClass();
    if (GENERICS.has(token.text)) {
      const name = tokens.next().text;
      const parts = this.parts(depth);
      const count = GENERICS.get(name) ?? Math.max(parts.length, 1);
      if (parts.length !== count) refuse(token, `\`${name}\` takes ${count === 1 ? "one type" : "two types"}`);
      const [element, ...others] = parts.filter((part) => !isNamed(part, "NoneType"));
      const isOptional = name === "Union" && element && others.length === 0 && parts.length > 1;
      return isOptional
        ? { kind: "optional", element: this.marked(element) }
        : this.marked({ kind: "generic", name, parts });
    }
    const name = SYNONYMS.get(token.text) ?? token.text;
    const isVariable = this.dialect.typeVariables && /^[a-z]/.test(name);
    if (!BASES.has(name) && !(token.kind === "name" && (isVariable || this.dialect.printed))) this.refuseUnknown();
    tokens.next();
    return this.marked(named(name));
  }

  private parts(depth: number): SchemaType[] {
    const { tokens } = this;
    const parts: SchemaType[] = [];
    tokens.expect("(");
    if (tokens.take(")")) return parts;
    do parts.push(this.type(depth));
    while (tokens.take(","));
    tokens.expect(")");
    return parts;
  }

  private customClass(): SchemaType {
    const { tokens } = this;
    for (const text of ["__torch__", ".", "torch", ".", "classes", "."]) tokens.expect(text);
    const namespace = tokens.name("a class's namespace").text;
    tokens.expect(".");
    return named(`__torch__.torch.classes.${namespace}.${tokens.name("a class's name").text}`);
  }

  private refuseUnknown(): never {
    const { tokens } = this;
    const { kind, start } = tokens.peek();
    if (kind !== "name") tokens.expected("a type");
    const foreign = /^(?:const\s+)?(?:\w+(?:::|\.))*(\w+)(?:\s*&)?/.exec(tokens.text.slice(start));
    const [written = "", word = ""] = foreign ?? [];
    const meant = MEANT.get(word) ?? (BASES.has(word) ? word : nearest(word, BASES));
    const advice = meant ? `; write \`${meant}\`` : "";
    return refuse({ start, end: start + written.length }, `\`${written}\` is not a schema type${advice}`, meant);
  }

  private marked(type: SchemaType): SchemaType {
    const alias = this.alias();
    return alias ? { ...type, alias } : type;
  }

  private alias(): Alias | undefined {
    const { tokens } = this;
    if (tokens.take("!")) return { sets: [`$${this.freshSets++}`], writes: true, setsAfter: [] };
    if (!tokens.take("(")) return undefined;
    const sets = this.aliasSets();
    const writes = tokens.take("!");
    const after = tokens.take("->") ? this.aliasSets() : sets;
    tokens.expect(")");
    const same = after.length === sets.length && after.every((set) => sets.includes(set));
    return same ? { sets, writes } : { sets, writes, setsAfter: after };
  }

  private aliasSets(): string[] {
    const { tokens } = this;
    if (this.dialect.printed && tokens.at(")")) return [];
    const sets = new Set<string>();
    do {
      if (tokens.take("*")) sets.add("*");
      else if (this.dialect.printed && tokens.take("$")) sets.add(`$${tokens.next().text}`);
      else if (!sets.has("*")) sets.add(tokens.name("an alias set").text);
    } while (tokens.take("|"));
    // PyTorch keeps them in a hash set, which lists the newest first.
    return this.dialect.printed ? [...sets] : [...sets].reverse();
  }
}

function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new LimitError(`a schema's type is nested more than ${MAX_NESTING} deep`);
}
