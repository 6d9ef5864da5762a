/**
 * Keeps what is computed from an object for as long as that object lives. A `WeakMap` would do the same, but a value
 * that leads back to its key survives every minor collection, and with it all of a unit's tokens.
 */
export class Derivable {
  private cache: Map<unknown, unknown> | undefined;

  /** `derive` is the key, so it must be one lasting function. */
  derived<T>(derive: (self: this) => T): T {
    this.cache ??= new Map();
    const known = this.cache.get(derive) as T | undefined;
    if (known !== undefined) return known;
    const value = derive(this);
    this.cache.set(derive, value);
    return value;
  }
}
