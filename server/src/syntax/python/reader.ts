export interface PythonReader {
  readonly words: readonly string[];
}
