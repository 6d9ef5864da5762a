// What OpLens adds to the Language Server Protocol. Only types and names: the extension imports this file too.
import type { Location, WorkspaceEdit } from "vscode-languageserver";
import type { How } from "../core/answers/coverage";
import type { OpCall } from "../core/answers/op-call";
import type { ReadinessState } from "../core/answers/readiness";

/** The `oplens` section of the editor's settings, for each folder. An empty value leaves `oplens.json` in charge. */
export interface EditorSettings {
  /** Read only this configuration. */
  readonly configuration: string;
  /** `bundled`, `none`, or a file, which may be relative to the folder. */
  readonly catalog: string;
  /** Bundled releases to judge by, such as `torch-2.7`. */
  readonly releases: readonly string[];
  readonly defines: readonly string[];
  readonly undefines: readonly string[];
  readonly includePaths: readonly string[];
  readonly codeLens: boolean;
  readonly inlayHints: boolean;
}

export interface InitializationOptions {
  /** False in restricted mode, until `oplens/didGrantTrust`. An editor that has no such mode leaves it out. */
  readonly trusted?: boolean;
  /** The client has every `ClientCommand`. Otherwise lenses and actions use commands that the server runs. */
  readonly clientCommands?: boolean;
}

/** Lenses and code actions call these with one argument, an `OpReference`. */
export type ClientCommand = "oplens.showDispatchTable" | "oplens.addKernel" | "oplens.addFake" | "oplens.addAutograd";

/**
 * A request that fails through the user's input or files (a refused key, a damaged model) answers with the error
 * code `RequestFailed` and a message fit to show as it is.
 */
export interface Requests {
  /** The ops that the files define or register for, sorted. */
  "oplens/ops": { params: Within; result: readonly OpItem[] };
  /** The op under the cursor, as a command's default. */
  "oplens/opAt": { params: Pick<Location, "uri"> & { position: Location["range"]["start"] }; result: OpItem | null };
  /** `op` may be any name that a person types, a built-in op's included. */
  "oplens/table": { params: OpReference; result: Page };
  "oplens/resolve": { params: OpReference & CallParams; result: Page };
  /** A `call` that `oplens/resolve` answers for the op. */
  "oplens/exampleCall": { params: OpReference; result: string };
  "oplens/whatIf": { params: Within & { keys: readonly string[]; rows?: readonly string[] }; result: Page };
  /** From a git revision to the editor's texts. To ask again, send the result's `uri` and `commit` back, which spares reading it. */
  "oplens/changes": {
    params: Within & { revision: string; commit?: string };
    result: { page: Page; uri: string; commit: string };
  };
  /** One level of the Operators view: the children of the node with that id, or the top level. */
  "oplens/outline": { params: { parent?: string }; result: readonly OutlineNode[] };
  "oplens/status": { params: Within; result: Status };
  "oplens/unread": { params: Within; result: readonly UnreadItem[] };
  /** One matrix for each family of frameworks that has ops. */
  "oplens/coverage": { params: Within; result: readonly CoverageMatrix[] };
  /** The same form for readiness: the columns are `compile`, `backward` and so on, and a cell's `detail` is its reason. */
  "oplens/readiness": { params: Within; result: readonly CoverageMatrix[] };
  "oplens/generators": { params: GeneratorsParams; result: readonly GeneratorItem[] };
  /** Why `oplens/generators` has none for an op. */
  "oplens/refusal": { params: GeneratorsParams; result: string };
  /** Checks the answer, and gives what to ask next. */
  "oplens/followUp": { params: GenerateParams; result: Question | null };
  "oplens/generate": { params: GenerateParams; result: GenerateResult };
  /** Writes nothing: the client opens the text for review. */
  "oplens/selection": { params: SelectionParams; result: SelectionResult };
  /** The devices to offer for a model, the workspace's own first. */
  "oplens/modelDevices": { params: Pick<ModelParams, "model">; result: readonly string[] };
  /** What `oplens model --all` prints, with the workspace as the sources. */
  "oplens/model": { params: ModelParams; result: Page };
  /** Runs the interpreter, so it is refused in restricted mode. */
  "oplens/snapshot": { params: SnapshotParams; result: SnapshotResult };
}

export interface Notifications {
  /** From the server: the ops, findings or status may have changed. */
  "oplens/indexChanged": Record<string, never>;
  /** From the client: restricted mode has ended. */
  "oplens/didGrantTrust": Record<string, never>;
}

export interface Within {
  /** A folder, or any file in it. Without it: all folders for a list, and otherwise the first that can answer. */
  readonly uri?: string;
}

export interface OpReference extends Within {
  readonly op: string;
}

export interface OpItem extends OpReference {
  /** The file that defines it, or else one that registers for it. */
  readonly uri: string;
  /** `PyTorch`, `TensorFlow`. */
  readonly framework: string;
  /** `CPU · CUDA · autograd`. */
  readonly summary: string;
}

export interface CallParams extends OpCall {
  /** The call as a person types it, such as `GPU T=half`, in place of the other fields. */
  readonly call?: string;
}

/** A table or a resolved call. Every string is plain text, never markup. */
export interface Page {
  readonly title: string;
  readonly signature?: string;
  readonly sections: readonly PageSection[];
}

export interface PageSection {
  readonly title?: string;
  readonly columns?: readonly string[];
  readonly rows?: readonly (readonly PageLine[])[];
  readonly notes?: readonly PageLine[];
}

export type PageLine = readonly PagePhrase[];

export interface PagePhrase {
  readonly text: string;
  readonly style?: "code" | "strong" | "muted" | "struck";
  readonly location?: Location;
}

export interface OutlineNode {
  /** Unique in the tree, and the same after an edit. */
  readonly id: string;
  /** Folders appear only where several have ops, and namespaces only where the framework has them. */
  readonly kind: "folder" | "framework" | "namespace" | "op" | "definition" | "implementation" | "reference";
  readonly label: string;
  readonly description?: string;
  readonly hasChildren: boolean;
  readonly location?: Location;
  /** `torch` or `tensorflow`. A folder has none. */
  readonly framework?: string;
  /** On an op and its registrations. */
  readonly op?: OpReference;
  /** The findings at or below it. */
  readonly errors: number;
  readonly warnings: number;
}

export interface Status {
  /** Whether there is anything to show: false in a workspace with no registrations and no `problem`. */
  readonly active: boolean;
  readonly indexing: boolean;
  /** The folder that the fields below describe. */
  readonly folder?: string;
  /** Absent where all configurations are read. */
  readonly configuration?: string;
  readonly configurations: readonly string[];
  readonly catalog: string;
  /** The names of the releases that the files are judged by. */
  readonly releases: readonly string[];
  /** The same in words, each with why it was chosen. */
  readonly judgedBy: string;
  /** All that can be chosen, newest first. */
  readonly bundledReleases: readonly { readonly name: string; readonly framework: string; readonly version: string }[];
  readonly ops: number;
  readonly unread: number;
  /** What is wrong with the settings or the catalog. */
  readonly problem?: string;
}

export interface UnreadItem {
  readonly location: Location;
  readonly reason: string;
}

export interface CoverageMatrix {
  /** `PyTorch`, `TensorFlow`. */
  readonly title: string;
  /** Absent for coverage. */
  readonly view?: "readiness";
  readonly backends: readonly string[];
  readonly rows: readonly CoverageMatrixRow[];
  /** One line of totals for all rows, then one for each namespace of built-in ops, such as `aten`. */
  readonly totals: readonly CoverageTotals[];
}

export interface CoverageMatrixRow {
  readonly op: string;
  readonly builtIn: boolean;
  readonly location?: Location;
  /** In the order of `backends`. */
  readonly cells: readonly CoverageMatrixCell[];
}

export interface CoverageMatrixCell {
  readonly state: "own" | "inherited" | "none" | ReadinessState;
  /** In coverage, how the backend runs the op, and why in a sentence. */
  readonly how?: How;
  readonly reason?: string;
  /** The kernel's name, or what it is inherited from. */
  readonly detail?: string;
  readonly types?: readonly string[];
  /** The configurations that have it, where not all do. */
  readonly only?: readonly string[];
  readonly location?: Location;
}

export interface CoverageTotals {
  /** Absent on the totals of all rows. */
  readonly namespace?: string;
  readonly ops: number;
  /** In the order of `backends`. */
  readonly counts: readonly CoverageCounts[];
}

/** One column's cells by their state and, in coverage, by `how`. */
export interface CoverageCounts extends Readonly<Partial<Record<CoverageMatrixCell["state"], number>>> {
  readonly how?: Readonly<Record<How, number>>;
}

export interface GeneratorsParams {
  readonly command: "newOperator" | "addKernel" | "addFake" | "addAutograd";
  /** The file in the editor. */
  readonly uri: string;
  /** Absent for a new operator. */
  readonly op?: string;
}

export interface GeneratorItem {
  readonly id: string;
  readonly title: string;
  /** What to ask first. */
  readonly question?: Question;
}

export interface Question {
  readonly prompt: string;
  /** Without these, the answer is typed. */
  readonly choices?: readonly string[];
  readonly example?: string;
  /** Any number of the choices may be ticked. */
  readonly takesSeveral?: boolean;
}

export interface GenerateParams extends Omit<GeneratorsParams, "command"> {
  readonly id: string;
  /** Empty where there was no question. */
  readonly answer: string;
  /** The choices taken in the follow-up. Without them: every missing type, or the likeliest file. */
  readonly picked?: readonly string[];
}

export interface GenerateResult {
  readonly edit: WorkspaceEdit;
  /** Where the code to fill in starts, once the edit is applied. */
  readonly reveal?: Location;
}

export interface SelectionParams {
  readonly output: "header" | "opsList";
  /** URIs of graphs, SavedModels (folder or file) and ops lists. Each one's format is told from its content. */
  readonly models: readonly string[];
  /** As `--default_ops`. */
  readonly defaultOps?: string;
}

export interface SelectionResult {
  readonly text: string;
  /** One sentence for each node that was left out. */
  readonly leftOut: readonly string[];
  /** Whatever else a person should read, such as fields that were skipped. */
  readonly notes: readonly string[];
}

export interface ModelParams {
  /** The URI of a file or folder. Its format is told from its content. */
  readonly model: string;
  readonly device: string;
  readonly softPlacement?: boolean;
}

export interface SnapshotParams {
  readonly python: string;
  /** The URI of the catalog to write. */
  readonly out: string;
  /** Modules to import first, for their plug-ins. */
  readonly imports?: readonly string[];
}

export interface SnapshotResult {
  /** What was recorded, in a sentence. */
  readonly summary: string;
}
