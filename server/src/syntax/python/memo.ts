interface Entry {
  readonly key: string;
  value?: { readonly result: unknown };
  readonly users: Set<Entry>;
  readonly used: Entry[];
}

/** Results that know which others they were computed from, so that a change drops exactly what it outdates. */
export class Memo {
  private readonly entries = new Map<string, Entry>();
  private current: Entry | undefined;

  get<T>(key: string, compute: () => T): T {
    const entry = this.use(key);
    entry.value ??= { result: this.within(entry, compute) };
    return entry.value.result as T;
  }

  /** Runs `work` afresh under a key that `drop` will report, and keeps no result. */
  track<T>(key: string, work: () => T): T {
    const entry = this.use(key);
    this.unlink(entry);
    return this.within(entry, work);
  }

  /** Notes that what is being computed depends on something outside. */
  dependOn(key: string): void {
    this.use(key);
  }

  /** Gives every key that was dropped. */
  drop(keys: Iterable<string>): string[] {
    const dropped = new Set([...keys].flatMap((key) => this.entries.get(key) ?? []));
    for (const entry of dropped) for (const user of entry.users) dropped.add(user);
    for (const entry of dropped) {
      this.unlink(entry);
      this.entries.delete(entry.key);
    }
    return [...dropped].map(({ key }) => key);
  }

  private use(key: string): Entry {
    let entry = this.entries.get(key);
    if (!entry) this.entries.set(key, (entry = { key, value: undefined, users: new Set(), used: [] }));
    if (this.current && !entry.users.has(this.current)) {
      entry.users.add(this.current);
      this.current.used.push(entry);
    }
    return entry;
  }

  private unlink(entry: Entry): void {
    for (const used of entry.used.splice(0)) used.users.delete(entry);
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
