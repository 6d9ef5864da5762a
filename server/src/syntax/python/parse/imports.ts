/** One name that an import statement binds. */
export interface Import {
  /** Dotted, and with its leading dots where it is relative. */
  readonly module: string;
  /** What is taken from the module, which may be `*`. Absent for `import a.b`. */
  readonly name?: string;
  readonly alias?: string;
}

const FROM = /^from\s*([^\s]+?)\s*\bimport\b([^]*)/;
const PLAIN = /^import\s([^]*)/;
const ITEM = /^\s*([\w.\u0080-\uffff]+|\*)(?:\s+as\s+([\w\u0080-\uffff]+))?\s*$/;

/** Nothing for text that is no import statement. Imports are too many, and too plain, to hand to the parser. */
export function parseImports(statement: string): Import[] {
  const code = statement.replace(/#.*|[\\()]/g, " ").trim();
  const from = FROM.exec(code);
  const list = from?.[2] ?? PLAIN.exec(code)?.[1] ?? "";
  const imports: Import[] = [];
  for (const written of list.split(",")) {
    const item = ITEM.exec(written);
    const name = item?.[1];
    const alias = item?.[2];
    if (name !== undefined) imports.push(from ? { module: from[1] ?? "", name, alias } : { module: name, alias });
  }
  return imports;
}

export function boundName({ module, name, alias }: Import): string {
  return alias ?? name ?? topPackage(module);
}

export function topPackage(name: string): string {
  const dot = name.indexOf(".");
  return dot < 0 ? name : name.slice(0, dot);
}
