/** What a name means at one of several places, which the user of a `MacroMemo` numbers as it likes. */
export type MeaningOf = (name: string, place: number) => unknown;

interface Entry<T> {
  readonly asked: readonly { readonly name: string; readonly place: number; readonly meaning: unknown }[];
  readonly result: T;
}

const MOST_ENTRIES = 8;

/**
 * Remembers a result that depends on nothing but macros, such as that of a header's `#if`. Thousands of units meet that
 * `#if`, and the result stands in each where all the names that it asked for mean what they did.
 */
export class MacroMemo<T> {
  private entries: readonly Entry<T>[] = [];

  /** `compute` must call `ask` with each name that it depends on. */
  get(meaningOf: MeaningOf, compute: (ask: (name: string, place: number) => void) => T): T {
    const known = this.entries.find(({ asked }) =>
      asked.every(({ name, place, meaning }) => meaningOf(name, place) === meaning),
    );
    if (known) return known.result;

    const asked: Entry<T>["asked"][number][] = [];
    const lastPlaces = new Map<string, number>();
    const result = compute((name, place) => {
      if (lastPlaces.get(name) !== place) asked.push({ name, place, meaning: meaningOf(name, place) });
      lastPlaces.set(name, place);
    });
    this.entries = [{ asked, result }, ...this.entries.slice(0, MOST_ENTRIES - 1)];
    return result;
  }
}
