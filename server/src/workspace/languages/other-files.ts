import { gapKey, unread } from "../../core/fact";
import { Stage } from "../../core/scope";
import type { Span } from "../../core/span";
import type { FrameworkPlugin } from "../../frameworks/plugin";
import { collectFacts, type Language, type ReadFact } from "./language";

/** The endings under which a project may keep C++ that a tool of its own compiles or fills in. */
const MAY_BE_CPP = /\.(?:[a-z]{1,6}|template)$/;
/** Text that only quotes code, other languages, and data. */
const IS_NOT_CPP = new RegExp(
  `\\.(?:${`md mdx rst txt html css svg js mjs jsx ts tsx json jsonl ipynb toml cfg ini lock log csv tsv xml pyi pyc pyx bzl bazel cmake sh bat ps
  go java kt rs swift cs rb pl lua mlir td ll ptx s asm proto pbtxt fbs golden expect tex map png jpg jpeg gif webp ico bmp pdf ppt pptx xlsx docx wav mp
  bin pb pt pth ptl pkl npy npz onnx tflite model data index meta ckpt raw dat so a o co hsaco cubin dll lib exe whl zip gz tgz tar xz jar ttf woff orig rej bak swp`
    .split(/\s+/)
    .join("|")})$`,
);

/** Files of an unknown ending. They are not read, but each use of a registration macro in one is listed as unread. */
export function otherFiles(frameworks: readonly FrameworkPlugin[]): Language {
  const searches = frameworks.flatMap((framework) =>
    framework.cpp
      ? [{ framework, uses: new RegExp(String.raw`^[ \t]*(?:${framework.cpp.triggers.join("|")})\s*\(`, "gm") }]
      : [],
  );
  return {
    stage: Stage.build,
    claims: (file) => MAY_BE_CPP.test(file) && !IS_NOT_CPP.test(file) && !/\/\.[^/.]*$/.test(file),
    read(file, files) {
      const text = files.textIfSmall(file) ?? "";
      const facts = searches.flatMap(({ framework, uses }) =>
        [...text.matchAll(uses)].flatMap(({ index, 0: use }) =>
          leftOut(
            [framework],
            { file, start: index, end: index + use.length },
            "files with this ending are not read as C++",
          ),
        ),
      );
      return { facts };
    },
  };
}

/** Lists code as unread of which nothing is known. */
export function leftOut(frameworks: readonly FrameworkPlugin[], span: Span, reason: string): ReadFact[] {
  const kinds = frameworks.flatMap(({ gapKinds }) => gapKinds ?? []);
  return collectFacts((sink) => kinds.forEach((kind) => sink.add(unread, gapKey({ kind }), { span, reason })));
}
