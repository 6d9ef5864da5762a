interface Derivation {
  readonly derive: unknown;
  readonly value: unknown;
  readonly next: Derivation | undefined;
}

/**
 * Keeps what is computed from an object for as long as that object lives. A `WeakMap` would do the same, but a value
 * that leads back to its key survives every minor collection, and with it all of a unit's tokens.
 */
export class Derivable {
  /** There are few, so a list is faster than a map. */
  private derivations: Derivation | undefined;

  /** `derive` is the key, so it must be one lasting function. */
  derived<T>(derive: (self: this) => T): T {
    for (let known = this.derivations; known; known = known.next) if (known.derive === derive) return known.value as T;
    const value = derive(this);
    this.derivations = { derive, value, next: this.derivations };
    return value;
  }
}
