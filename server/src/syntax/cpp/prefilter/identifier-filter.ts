import { afterWord } from "../lex/characters";
import { hashOf } from "../lex/intern";

/** A Bloom filter of a text's words. It says at once that the text lacks a word, and now and then says yes wrongly. */
export class IdentifierFilter {
  private readonly bits: Uint8Array;

  constructor(text: string) {
    this.bits = new Uint8Array(1 << Math.max(6, 29 - Math.clz32(text.length)));
    for (let at = 0; at < text.length; at++) {
      const start = at;
      at = afterWord(text, at);
      if (at > start) this.add(hashOf(text, start, at));
    }
  }

  mayHave(hash: number): boolean {
    return this.isSet(hash) && this.isSet(rehash(hash));
  }

  private add(hash: number): void {
    this.set(hash);
    this.set(rehash(hash));
  }

  private set(hash: number): void {
    const byte = (hash >>> 3) & (this.bits.length - 1);
    this.bits[byte] = (this.bits[byte] ?? 0) | (1 << (hash & 7));
  }

  private isSet(hash: number): boolean {
    return ((this.bits[(hash >>> 3) & (this.bits.length - 1)] ?? 0) & (1 << (hash & 7))) !== 0;
  }
}

function rehash(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 4;
}
