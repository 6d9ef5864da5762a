// Tests of a framework's version, such as `torch.__version__ >= "2.8"`, in the ways that projects write them.
import { compareText } from "../../../core/span";
import { computed } from "../../../core/text/source-string";
import type { Call } from "../reader";
import { stringOf } from "./strings";
import { booleanOf, sequenceOf, unknownFrom, UNKNOWN, type Native, type Value } from "./values";

const VERSION = /^v?(\d+(?:\.\d+)*)([^+]*)/;
const PARTS = ["major", "minor", "micro"];

/** What `packaging.version.parse` gives. */
class Version implements Native {
  readonly kind = "native";

  constructor(
    readonly numbers: readonly number[],
    /** Such as `a0` or `.dev20250101`. A local part, such as `+cpu`, is dropped. */
    readonly suffix: string,
  ) {}

  attribute(name: string): Value | undefined {
    if (PARTS.includes(name)) return numberOf(this.numbers[PARTS.indexOf(name)] ?? 0);
    if (name === "release") return sequenceOf(this.numbers.map(numberOf));
    if (name === "is_prerelease") return booleanOf(stageOf(this) < 0);
    const text = name === "base_version" ? this.numbers.join(".") : undefined;
    return text === undefined ? undefined : stringOf(computed(text, { file: "", start: 0, end: 0 }));
  }
}

const PARSERS = `packaging.version.parse packaging.version.Version pkg_resources.parse_version
  distutils.version.LooseVersion`.split(/\s+/);

export const VERSION_FUNCTIONS = Object.fromEntries(PARSERS.map((name) => [name, parseVersion]));

export function parseVersion(call: Call): Value {
  const given = call.argument(0)?.value ?? UNKNOWN;
  return versionOf(given) ?? unknownFrom([given]);
}

/** The sign of `a - b` for two versions, strings or tuples of numbers. Undefined for any other pair. */
export function order(a: Value, b: Value): number | undefined {
  if (isVersion(a) || isVersion(b)) {
    const [left, right] = [versionOf(a), versionOf(b)];
    return left && right && orderVersions(left, right);
  }
  if (a.kind === "string" && b.kind === "string") return compareText(a.text.value, b.text.value);
  const [left, right] = [numbersIn(a), numbersIn(b)];
  if (!left || !right) return undefined;
  const shared = Math.min(left.length, right.length);
  return orderNumbers(left, right, shared) || left.length - right.length;
}

export function isVersion(value: Value): boolean {
  return value instanceof Version || (value.kind === "string" && value.isVersion === true);
}

function orderVersions(a: Version, b: Version): number | undefined {
  const difference = orderNumbers(a.numbers, b.numbers, Math.max(a.numbers.length, b.numbers.length));
  if (difference !== 0 || a.suffix === b.suffix) return difference;
  return stageOf(a) - stageOf(b) || undefined;
}

function orderNumbers(a: readonly number[], b: readonly number[], length: number): number {
  return Array.from({ length }, (_, index) => (a[index] ?? 0) - (b[index] ?? 0)).find(Boolean) ?? 0;
}

/** Below 0 for a release that comes before the one of its numbers. */
function stageOf({ suffix }: Version): number {
  return suffix === "" ? 0 : suffix.includes("post") ? 1 : -1;
}

function versionOf(value: Value): Version | undefined {
  if (value instanceof Version) return value;
  const [, numbers, suffix = ""] = VERSION.exec(value.kind === "string" ? value.text.value : "") ?? [];
  const parts = numbers?.split(".").map(Number) ?? numbersIn(value);
  return parts && new Version(parts, suffix);
}

function numbersIn(value: Value): number[] | undefined {
  if (value.kind !== "sequence" || value.open) return undefined;
  const numbers = value.items.flatMap((item) => (item.kind === "number" ? item.value : []));
  return numbers.length === value.items.length ? numbers : undefined;
}

function numberOf(value: number): Value {
  return { kind: "number", value };
}
