import { checkFindings } from "../../support/fixture";

const conflict = (severity: string, one: string, other: string, build: string) =>
  checkFindings(
    [
      `//- ${one}`,
      "TORCH_LIBRARY(demo, m) {}",
      `//- ${other}`,
      "  TORCH_LIBRARY(demo, m) {}",
      `//^^^^^^^^^^^^^^^^^^^^^^ ${severity} torch/duplicate-library`,
      build,
    ].join("\n"),
  );

suite("a conflict between files that the build keeps apart", () => {
  const [one, other] = ["src/a.cpp", "src/b.cpp"];

  test("is a hint where setup.py chooses one of them", async () => {
    await conflict("hint", one, other, '//- setup.py\nif new:\n    s = "src/a.cpp"\nelse:\n    s = "src/b.cpp"');
    await conflict("hint", one, other, '//- setup.py\ns = ["src/a.cpp" if new else "src/b.cpp"]');
  });

  test("is a hint where CMake does", () => {
    const build = "if(NEW)\n  if(X)\n  endif()\n  set(S src/a.cpp)\nelse()\n  set(S ${DIR}/b.cpp)\nendif()";
    return conflict("hint", one, other, `//- CMakeLists.txt\n${build}`);
  });

  test("stays an error where both may be built", async () => {
    await conflict("error", one, other, '//- setup.py\nif a:\n    s += ["src/a.cpp"]\nif b:\n    s += ["src/b.cpp"]');
    const build = 'if a:\n    s = ["src/a.cpp", "src/b.cpp"]\nelse:\n    s = ["src/b.cpp"]';
    await conflict("error", one, other, `//- setup.py\n${build}`);
  });

  test("is a warning between two packages", () =>
    conflict("warning", "a/one.cpp", "b/other.cpp", "//- a/setup.py\nsetup()\n//- b/setup.py\nsetup()"));
});
