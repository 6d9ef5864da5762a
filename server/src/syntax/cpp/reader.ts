export interface CppReader {
  readonly words: readonly string[];
}
