import { ensure } from "../../../core/collections";

/** The two parts stay apart, since joining and hashing them would cost more than most of the results. */
export interface Key {
  readonly kind: string;
  readonly name: string;
}

interface Entry extends Key {
  value?: { readonly result: unknown };
  users: Set<Entry> | undefined;
  used: Entry[] | undefined;
}

const newShelf = () => new Map<string, Entry>();

/** Results that know which others they were computed from, so that a change drops exactly what it outdates. */
export class Memo {
  private readonly entries = new Map<string, Map<string, Entry>>();
  private current: Entry | undefined;

  constructor(private readonly followsChanges: boolean) {}

  get<T>(kind: string, name: string, compute: () => T): T {
    const entry = this.use(kind, name);
    entry.value ??= { result: this.within(entry, compute) };
    return entry.value.result as T;
  }

  has(kind: string, name: string): boolean {
    return this.entries.get(kind)?.get(name)?.value !== undefined;
  }

  /** Runs `work` afresh under a key that `drop` will report, and keeps no result. */
  track<T>(kind: string, name: string, work: () => T): T {
    const entry = this.use(kind, name);
    this.unlink(entry);
    return this.within(entry, work);
  }

  /** Runs `work`, and does not keep the result of this key if that is what first needed it. */
  briefly<T>(kind: string, name: string, work: () => T): T {
    const wasKnown = this.has(kind, name);
    const result = work();
    const entry = wasKnown ? undefined : this.entries.get(kind)?.get(name);
    if (entry) entry.value = undefined;
    return result;
  }

  /** Notes that what is being computed depends on something outside. */
  dependOn(kind: string, name: string): void {
    if (this.followsChanges) this.use(kind, name);
  }

  /** Gives every key that was dropped. */
  drop(keys: Iterable<Key>): Key[] {
    const dropped = new Set([...keys].flatMap(({ kind, name }) => this.entries.get(kind)?.get(name) ?? []));
    for (const entry of dropped) for (const user of entry.users ?? []) dropped.add(user);
    for (const entry of dropped) {
      this.unlink(entry);
      this.entries.get(entry.kind)?.delete(entry.name);
    }
    return [...dropped];
  }

  private use(kind: string, name: string): Entry {
    const named = ensure(this.entries, kind, newShelf);
    let entry = named.get(name);
    if (!entry) named.set(name, (entry = { kind, name, value: undefined, users: undefined, used: undefined }));
    if (this.followsChanges && this.current && !entry.users?.has(this.current)) {
      (entry.users ??= new Set()).add(this.current);
      (this.current.used ??= []).push(entry);
    }
    return entry;
  }

  private unlink(entry: Entry): void {
    for (const used of entry.used?.splice(0) ?? []) used.users?.delete(entry);
  }

  private within<T>(entry: Entry, work: () => T): T {
    const outer = this.current;
    this.current = entry;
    try {
      return work();
    } finally {
      this.current = outer;
    }
  }
}
