import { unique } from "../../core/collections";
import { STANDARD_FUNCTIONS, STANDARD_MODULES } from "./values/builtins";
import type { Call, PythonReader } from "./reader";
import type { Word } from "./prefilter/relevance";
import type { Value } from "./values/values";

/** How far from one of its parts a marker is sought. */
const MARKER_REACH = 1000;

/** Every name that is known without looking into the workspace: the readers' and the standard library's. */
export class Api {
  readonly packages: ReadonlySet<string>;
  readonly words: readonly Word[];
  readonly attributes: ReadonlySet<string>;
  private readonly functions: ReadonlyMap<string, (call: Call) => Value>;
  private readonly names = new Set<string>(STANDARD_MODULES);
  private readonly marker: RegExp;
  private readonly markerParts: readonly Buffer[];

  constructor(readonly readers: readonly PythonReader[]) {
    this.packages = new Set(readers.map((reader) => reader.package));
    this.attributes = new Set(readers.flatMap((reader) => reader.attributes ?? []));
    this.words = [
      ...readers.flatMap((reader) => reader.words).map((text) => ({ text, as: "anything" as const })),
      ...[...this.attributes].map((text) => ({ text, as: "attribute" as const })),
    ];
    const tables = [STANDARD_FUNCTIONS, ...readers.map((reader) => reader.functions)];
    this.functions = new Map(tables.flatMap((table) => Object.entries(table)));
    for (const name of [...this.functions.keys(), ...readers.flatMap((reader) => reader.constants ?? [])]) {
      for (let end = name.length; end > 0; end = name.lastIndexOf(".", end - 1)) this.names.add(name.slice(0, end));
    }
    this.marker = new RegExp(readers.map(({ marker }) => marker.pattern.source).join("|"));
    this.markerParts = unique(readers.flatMap(({ marker }) => marker.parts)).map((part) => Buffer.from(part));
  }

  functionNamed(name: string): ((call: Call) => Value) | undefined {
    return this.functions.get(name);
  }

  /** Whether it is a known name, or a module or object on the way to one. */
  knows(name: string): boolean {
    return this.names.has(name);
  }

  isMentionedIn(bytes: Buffer): boolean {
    return [...this.packages].some((name) => bytes.includes(name));
  }

  isUsedIn(bytes: Buffer): boolean {
    return this.markerParts.some((part) => {
      for (let at = 0; (at = bytes.indexOf(part, at)) >= 0; at += MARKER_REACH) {
        const around = bytes.toString("latin1", Math.max(0, at - MARKER_REACH), at + 2 * MARKER_REACH);
        if (this.marker.test(around)) return true;
      }
      return false;
    });
  }
}
