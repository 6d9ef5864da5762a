import type { Fact, FactSink, Topic, Unscoped, Unread } from "../../core/fact";
import type { ProjectFiles } from "../../core/files";
import type { Span } from "../../core/span";
import type { PythonModule } from "./modules/module";
import type { LoadState } from "./modules/load-state";
import type { UseReader } from "./uses/use";
import type { Native, Test, Value } from "./values/values";

/** A framework's Python API. The evaluator follows imports, aliases and wrappers, and calls it by qualified name. */
export interface PythonReader {
  /** The top-level package of that API. */
  readonly package: string;
  /** Only statements that hold one of these identifiers, or a name that leads to one, are evaluated. */
  readonly words: readonly string[];
  /** Like `words`, but so common as variables that they count only after a dot or in an import. */
  readonly attributes?: readonly string[];
  /** What a file must hold to be worth reading by itself. `words` are too common for that. */
  readonly markers: {
    /** Count in a file that has the name of the package too. */
    readonly withPackage: readonly Marker[];
    /** Count in any file: methods of an object that may have been imported or handed in, as in `lib.impl(`. */
    readonly methods?: readonly Marker[];
  };
  /** By every qualified name that each has. These win over the workspace's own definitions. */
  readonly functions: Readonly<Record<string, (call: Call) => Value>>;
  /** Further qualified names that stay references even where the workspace defines them. */
  readonly constants?: readonly string[];
  /** The qualified names that hold the package's version, and whether each compares as a version or as plain text. */
  readonly versions?: Readonly<Record<string, "version" | "text">>;
  /** Whether that version of the package is known not to have one of `functions`. */
  lacks?(name: string, version: string): boolean;
  /** Sees each call of a method among `attributes` whose object is unknown. */
  strayMethod?(name: string, call: Call, object: Value): void;
  /** Names that a registering wrapper is likely to have. One that is imported from outside the workspace counts as a word. */
  readonly wrapperNames?: RegExp;
  /** Sees each call of such a function, by its qualified name. Undefined where it takes the call for something else. */
  strayCall?(name: string, call: Call): Value | undefined;
  readonly uses?: UseReader;
  /** What a project's own loader gives for a file of this name, such as `ops.so`. */
  loadedLibrary?(file: string): Value | undefined;
  /** Reads what needs no evaluation, in each module that has one of the `markers`. */
  readText?(module: PythonModule, sink: FactSink): void;
  /** The key in `unread` for a statement that holds one of `words` but has a syntax error. */
  readonly unparsedKey: string;
}

/** A text, or one that counts only where the sticky pattern matches at its start. */
export type Marker = string | { readonly text: string; readonly where: RegExp };

export interface Argument {
  readonly value: Value;
  /** The expression, without its keyword. */
  readonly span: Span;
}

/** A call, or the application of a decorator, whose only argument is then the function. */
export interface Call {
  readonly span: Span;
  readonly files: ProjectFiles;
  readonly positional: readonly Argument[];
  readonly keywords: ReadonlyMap<string, Argument>;
  /** By position or by keyword. One that an unknown `*args` or `**kwargs` may hold is unknown, not absent. */
  argument(position: number | undefined, keyword?: string): Argument | undefined;
  /** The same call with earlier arguments put in, as by a bound method or a partial. */
  after(positional: readonly Argument[], keywords?: ReadonlyMap<string, Argument>): Call;
  /** Calls something else with these arguments. */
  passTo(callee: Value): Value;

  /** Where the user sees this registration: the call itself, or the call of the wrapper that was given `name`. */
  place(name?: Value): Span;
  /** The text to delete in order to take away this call alone. Undefined in a loop or a wrapper. */
  removal(): Span | undefined;
  /** Whether its text runs once, so that editing it changes this registration and no other. */
  isDirect(): boolean;
  /** The run-time tests that it stands under, those of early returns included. */
  tests(): readonly Test[];
  /** The variable that its result is assigned to. */
  holder(): Holder | undefined;
  /** The start of the module-level statement that it stands in. */
  topLevelStart(): number;
  /** What has run before it. Undefined in a function that nothing calls, and where that may have loaded a library. */
  loadState(): LoadState | undefined;
  text(span: Span): string;

  /** Adds a fact with the flow of this call. `owner` is the object whose end undoes it. */
  add<F extends Fact>(topic: Topic<F>, key: string, fact: Unscoped<F>, owner?: Native): void;
  /** Lists the call as unread. `cause` is the value that could not be evaluated. */
  unread(key: string, reason: string, cause?: Value, known?: Pick<Unread, "key">): void;
  /** Ends the life of what is registered in the `with` block that this call opens, with that block. */
  openScope(): void;
  /** Ends the life of the facts that the object owns, as `del` does. */
  retire(owner: Native): void;
}

export interface Holder {
  readonly name: string;
  readonly statement: Span;
  /** Present for a function's local variable. */
  readonly local?: {
    /** The function's later statements, nested ones included: each simple statement, header and decorator. */
    readonly later: readonly { readonly span: Span; readonly nested: boolean }[];
    /** Whether a call of the function was followed, so that its end comes before what is read next. */
    readonly isCalled: boolean;
    /** Whether the assignment would mean the same at module level. */
    readonly movable: boolean;
  };
}
