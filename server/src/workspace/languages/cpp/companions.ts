import type { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import { baseName } from "../../files/paths";
import type { RecordedFiles } from "../language";
import type { Headers } from "./headers";

const ENDINGS = [".cc", ".cpp", ".cxx", ".cu"];

/** The source files that may define a name which a header declares: for `ops.h`, the `ops.cc` beside it, or else any. */
export function* companionsOf(
  header: string,
  name: string,
  headers: Headers,
  recorded: RecordedFiles,
): Iterable<SourceFile> {
  const stem = header.replace(/\.[^./]*$/, "");
  for (const ending of ENDINGS) {
    const beside = recorded.exists(stem + ending) ? [stem + ending] : undefined;
    for (const path of beside ?? recorded.withSuffix(baseName(stem) + ending)) {
      recorded.dependOn(path);
      const source = headers.target(path).load();
      if (source?.text.includes(name)) yield source;
    }
  }
}
