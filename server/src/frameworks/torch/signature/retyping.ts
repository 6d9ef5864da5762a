// Whether a C++ function's body still compiles, and means what it meant, once one of its types has changed.

const INTEGER = /\b(?:(?:unsigned|signed|short|long|int|size_t|u?int\d+_t)\b ?)+/g;
const LIST = /vector<|ArrayRef|List\b/;

export function mentions(body: string, name: string | undefined): boolean {
  return name !== undefined && new RegExp(String.raw`(?<![\w.]|->|::)${name}\b`).test(body);
}

/** Two types that differ only in a number's width, in `const`, or in `&`. */
export function areAlike(one: string, other: string): boolean {
  const kindOf = (type: string) =>
    type
      .replace(INTEGER, "int")
      .replace(/\bdouble\b/g, "float")
      .replace(/\bconst\b|[&\s]/g, "");
  return kindOf(one) === kindOf(other);
}

export function mayRetype(body: string, name: string | undefined, from: string, to: string): boolean {
  if (!mentions(body, name)) return true;
  const has = (pattern: string) => new RegExp(pattern).test(body);
  if (LIST.test(from) && LIST.test(to)) {
    const reads = new RegExp(
      String.raw`\b${name}(?:\[[^\]]*\](?!\s*\S?=[^=])|\.(?:size|empty)\(\))|:\s*${name}\s*\)`,
      "g",
    );
    return !mentions(body.replace(reads, ""), name);
  }
  if (!areAlike(from, to)) return false;
  if (to.startsWith("const ") && !from.startsWith("const ")) return !has(String.raw`\b${name}\s*[-+*/]?=[^=]`);
  // An address keeps its type, `std::min` wants two of one type, and braces refuse to narrow a `double`.
  const isPicky =
    has(String.raw`[(,=]\s*&${name}\b`) ||
    has(String.raw`\b(?:min|max|clamp)\([^;]*\b${name}\b`) ||
    (from.includes("float") && has(String.raw`[\w>]\{[^;{}]*\b${name}\b[^;{}]*\}`));
  return from.includes("Tensor") || !isPicky;
}
