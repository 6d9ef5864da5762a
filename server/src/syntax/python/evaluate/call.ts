import { unread, type Fact, type Topic, type Unscoped, type Unread } from "../../../core/fact";
import type { ProjectFiles } from "../../../core/files";
import { encloses, type Span } from "../../../core/span";
import { flowAt, stackOf, testsAt } from "./flow";
import { holderOf } from "./holder";
import { loadStateAt, type LoadState } from "../modules/load-state";
import { definedName } from "../parse/names";
import { contains, isLoop, outermostOf } from "../parse/outline";
import { wrapperKey } from "./output";
import type { Argument, Call, Holder } from "../reader";
import type { Place } from "./scope";
import { unknownFrom, UNKNOWN, type Native, type Test, type Unknown, type Value } from "../values/values";

export interface Arguments {
  readonly positional: readonly Argument[];
  readonly keywords: ReadonlyMap<string, Argument>;
  /** An unknown `*args` or `**kwargs` may add more. */
  readonly more?: Unknown;
}

export class CallSite implements Call {
  readonly positional: readonly Argument[];
  readonly keywords: ReadonlyMap<string, Argument>;
  readonly more: Unknown | undefined;
  private running: readonly Place[] | undefined;

  constructor(
    readonly at: Place,
    readonly span: Span,
    { positional, keywords, more }: Arguments,
  ) {
    this.positional = positional;
    this.keywords = keywords;
    this.more = more;
  }

  get files(): ProjectFiles {
    return this.at.scope.evaluation.project.files;
  }

  private get stack(): readonly Place[] {
    return (this.running ??= stackOf(this.at));
  }

  argument(position: number | undefined, keyword?: string): Argument | undefined {
    const given = this.positional[position ?? -1] ?? this.keywords.get(keyword ?? "");
    return given ?? (this.more && { value: this.more, span: this.span });
  }

  after(positional: readonly Argument[], keywords: ReadonlyMap<string, Argument> = new Map()): CallSite {
    return new CallSite(this.at, this.span, {
      positional: [...positional, ...this.positional],
      keywords: new Map([...keywords, ...this.keywords]),
      more: this.more,
    });
  }

  passTo(callee: Value): Value {
    if (callee.kind === "function") return callee.call(this);
    if (callee.kind === "native") return callee.call?.(this) ?? UNKNOWN;
    const known = callee.kind === "reference" ? this.at.scope.evaluation.api.functionNamed(callee.name) : undefined;
    return (
      known?.(this) ?? this.passToStray(callee) ?? unknownFrom([callee, ...this.positional.map(({ value }) => value)])
    );
  }

  private passToStray(callee: Value): Value | undefined {
    if (callee.kind !== "reference") return undefined;
    const [result] = this.at.scope.evaluation.api
      .readersOfWrapper(callee.name)
      .flatMap((reader) => reader.strayCall?.(callee.name, this) ?? []);
    return result;
  }

  place(name?: Value): Span {
    const { file } = this.at.scope.evaluation.unit;
    let unseen = name ? spellingOf(name) : [];
    const isSpelled = unseen.length > 0;
    let span = this.span;
    for (const { scope } of this.stack.toReversed()) {
      const { call } = scope.options;
      if (!call) continue;
      unseen = unseen.filter((part) => !encloses(span, part));
      // A function without arguments is no wrapper: what it registers is written in it.
      if (!call.hasArguments || (span.file === file && isSpelled && unseen.length === 0)) break;
      span = call.span;
    }
    return span;
  }

  isDirect(): boolean {
    return this.stack.every(({ scope: { options } }) => {
      if (options.call) return !options.call.hasArguments;
      return options.owner ? !isLoop(options.owner) : !options.parent;
    });
  }

  removal(): Span | undefined {
    const { scope, statement } = this.at;
    if (!statement || !this.isDirect()) return undefined;
    const { module } = scope;
    const isAlone = statement.parent?.body.length === 1;
    const decorator = statement.decorators.find((each) => each.end === this.span.end);
    if (decorator) {
      const isThrowaway = statement.decorators.length === 1 && definedName(module.text, statement).name === "_";
      return module.span(isThrowaway && !isAlone ? statement : { start: decorator.start - 1, end: decorator.end });
    }
    const sharesLine = /^[ \t]*;/.test(module.text.slice(statement.end, statement.end + 80));
    return contains(this.span, statement) && !isAlone && !sharesLine ? this.span : undefined;
  }

  tests(): readonly Test[] {
    return testsAt(this.stack);
  }

  holder(): Holder | undefined {
    return holderOf(this.at, this.span);
  }

  topLevelStart(): number {
    return this.at.statement ? outermostOf(this.at.statement).start : 0;
  }

  loadState(): LoadState | undefined {
    const { scope, statement } = this.stack[0] ?? this.at;
    if (scope.options.owner || !statement) return undefined;
    return loadStateAt(scope.module, statement.start, scope.evaluation.project);
  }

  text(span: Span): string {
    return this.at.scope.evaluation.scopeOf(span.file).module.slice(span);
  }

  add<F extends Fact>(topic: Topic<F>, key: string, fact: Unscoped<F>, owner?: Native): void {
    const { stack } = this;
    this.at.scope.evaluation.output.add(stack, { topic, key, fact, owner, flow: flowAt(stack) });
  }

  unread(key: string, reason: string, cause?: Value, known?: Pick<Unread, "key">): void {
    const { parameterOf: wrapper, passedAt } = cause?.kind === "unknown" ? cause : UNKNOWN;
    const span = cause?.kind === "unknown" ? (passedAt ?? this.span) : this.place();
    if (wrapper) this.add(unread, wrapperKey(wrapper), { span: this.span, reason: `${reason}, and no call was found` });
    else this.add(unread, key, { span, reason, ...known });
  }

  openScope(): void {
    const { scope, statement } = this.at;
    if (statement?.keyword === "with") scope.scopedBlocks.add(statement);
  }

  retire(owner: Native): void {
    this.at.scope.evaluation.output.retire(owner);
  }
}

/** Where the parts of a name are written, but for a qualifier, which many names share. */
function spellingOf(name: Value): Span[] {
  if (name.kind === "reference") return name.spans?.slice(-2, -1) ?? [];
  if (name.kind !== "string") return [];
  const own = /^\w*::/.exec(name.text.value)?.[0].length ?? 0;
  const parts = name.text.pieces.filter(
    ({ offset, span }) => span.end > span.start && offset + span.end - span.start > own,
  );
  return parts.map(({ span }) => span);
}
