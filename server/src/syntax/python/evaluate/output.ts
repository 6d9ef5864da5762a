import { readElsewhere, unread, type Fact, type FactSink, type Topic, type Unscoped } from "../../../core/fact";
import type { Flow } from "../../../core/scope";
import { spanKey, type Span } from "../../../core/span";
import type { Place, Scope } from "./scope";
import type { Native } from "../values/values";

interface Emitted {
  readonly topic: Topic;
  readonly key: string;
  readonly fact: Unscoped<Fact>;
  readonly owner?: Native;
  readonly flow: Pick<Flow, "body" | "branches">;
}

/** The key under which a wrapper is unread until a call of it is read. */
export function wrapperKey(name: Span): string {
  return `wrapper:${spanKey(name)}`;
}

/** The facts of one file, held back until it is known which of them outlive its loading. */
export class Output {
  private readonly facts: { readonly emitted: Emitted; readonly offset: number }[] = [];
  private readonly firstSeenIn = new Map<string, Scope>();
  private readonly retired = new Map<Native, string>();
  private readonly called = new Map<string, Span>();

  constructor(
    private readonly file: string,
    private readonly onFact: () => void,
  ) {}

  add(stack: readonly Place[], emitted: Emitted): void {
    this.onFact();
    const [root] = stack;
    if (root?.scope.module.file !== this.file || stack.some(({ scope }) => scope.options.muted)) return;
    const { topic, key, fact } = emitted;
    const atLoad = !root.scope.options.owner;
    // A helper that several functions call registers once, as far as its readers care.
    const identity = `${topic.name} ${key} ${spanKey(fact.span)}`;
    const first = this.firstSeenIn.get(identity) ?? root.scope;
    if (first !== root.scope || (!atLoad && fact.span.file !== this.file && topic !== unread)) return;
    this.firstSeenIn.set(identity, first);
    this.facts.push({ emitted, offset: atLoad ? (root.statement?.start ?? 0) : Infinity });
  }

  noteCall(wrapper: Span, call: Span): void {
    if (call.file === this.file) this.called.set(wrapperKey(wrapper), call);
  }

  retire(owner: Native): void {
    this.retired.set(owner, `${this.file}:retired:${this.facts.length}`);
  }

  /** `importsBefore` gives the files that have run by an offset of this one. */
  flush(sink: FactSink, fileFlow: () => Flow, importsBefore: (offset: number) => Flow): void {
    const { template, alternatives } = this.facts.length > 0 ? fileFlow() : {};
    for (const { emitted, offset } of this.facts) {
      const { topic, key, fact, owner, flow } = emitted;
      const body = (owner && this.retired.get(owner)) ?? flow.body;
      sink.add(topic, key, fact, {
        body,
        branches: flow.branches,
        template,
        alternatives,
        ...importsBefore(offset),
      });
    }
    for (const [key, span] of this.called) sink.add(readElsewhere, key, { span });
  }
}
