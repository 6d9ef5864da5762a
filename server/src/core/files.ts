/** The files as a reader sees them, unsaved edits included. Paths are absolute, with `/` separators. */
export interface FileAccess {
  /** Undefined for a file that is missing or unreadable. A byte order mark is not part of the text. */
  text(file: string): string | undefined;
  exists(file: string): boolean;
  /** The workspace's files whose path ends in these whole segments, sorted. */
  withSuffix(suffix: string): readonly string[];
}
