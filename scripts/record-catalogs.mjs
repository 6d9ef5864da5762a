// Records the bundled catalogs again, each from an environment that micromamba makes from conda-forge:
//   node scripts/record-catalogs.mjs FOLDER [RELEASE…]
// The environments are kept in FOLDER, one for each release, and one that is there already is used as it is.
// PYTHONPATH must lead to the sources of microsoft/onnxscript and onnx/ir-py: conda-forge's onnxscript is too old.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { gzipSync } from "node:zlib";

const CATALOGS = "server/catalogs";

const torch = (version) => ({ version, framework: "torch", packages: [`pytorch=${version}=cpu_mkl*`, "pyyaml"] });
const tensorflow = (version, ...more) => ({
  version,
  framework: "tensorflow",
  packages: [`tensorflow-base=${version}=cpu*`, ...more],
});

/** Oldest first. The newest of each framework is stored as plain text, where a new recording gives a readable diff. */
const RELEASES = [
  ..."2.4.1 2.5.1 2.6.0 2.7.1 2.8.0 2.9.1 2.10.0 2.12.1 2.13.0 2.14.1".split(" ").map(torch),
  tensorflow("2.6.0"),
  // Of these only the traits are kept, for older snapshots and for pins.
  ..."2.7.1 2.8.1 2.9.1 2.10.0 2.11.1 2.12.1 2.13.1"
    .split(" ")
    .map((version) => ({ ...tensorflow(version, "python=3.9", "numpy<1.24"), isBundled: false })),
  // A CUDA build lists its GPU kernels on a machine without a GPU.
  { ...tensorflow("2.14.0"), suffix: "-gpu", packages: ["tensorflow-base=2.14.0=cuda118*", "numpy<2"] },
  ..."2.15.0 2.16.2 2.17.0 2.18.0".split(" ").map((version) => tensorflow(version, "python=3.11", "numpy<2")),
  tensorflow("2.19.1", "python=3.12"),
].map(({ suffix = "", isBundled = true, ...release }) => {
  const minor = release.version.replace(/\.\d+$/, "");
  return { ...release, isBundled, minor, name: `${release.framework}-${minor}${suffix}` };
});

const [folder, ...names] = process.argv.slice(2);
if (folder === undefined || names.some((name) => !RELEASES.some((release) => release.name === name))) {
  console.error(`Give a folder for the environments, and any of: ${RELEASES.map(({ name }) => name).join(" ")}`);
  process.exit(2);
}

for (const release of RELEASES.filter(({ name }) => names.length === 0 || names.includes(name))) record(release);
const bundled = RELEASES.filter(({ isBundled }) => isBundled).map(({ name, version }) => [name, version]);
writeFileSync(`${CATALOGS}/releases.json`, `${JSON.stringify(Object.fromEntries(bundled), undefined, 2)}\n`);

function record(release) {
  const { name, framework, isBundled } = release;
  const prefix = install(release);
  const isNewest = RELEASES.findLast((each) => each.framework === framework) === release;
  const text = probe(prefix, framework);
  const { version, traits, pythonKeys } = JSON.parse(text).sections[framework];
  if (version.replace(/\.post\d+$/, "") !== release.version) throw new Error(`${prefix} has version ${version}`);
  storeTraits(release, { ...traits, pythonKeys });
  const texts = { [framework]: text, ...(framework === "torch" && { onnx: probeOnnx(prefix, traits) }) };
  for (const [section, each] of isBundled ? Object.entries(texts) : []) {
    mkdirSync(`${CATALOGS}/releases`, { recursive: true });
    const older = `${CATALOGS}/releases/${name.replace(framework, section)}.json.gz`;
    if (isNewest) writeFileSync(`${CATALOGS}/${section}.json`, each);
    else writeFileSync(older, gzipSync(each, { level: 9 }));
  }
  console.log(`Recorded ${name}.`);
}

function install({ name, packages }) {
  const prefix = resolve(folder, name);
  const args = ["create", "-y", "-q", "--override-channels", "-c", "conda-forge", "-p", prefix, ...packages];
  const env = { ...process.env, CONDA_OVERRIDE_CUDA: "11.8" };
  if (!existsSync(prefix)) execFileSync("micromamba", args, { env, stdio: "inherit" });
  return prefix;
}

/** Where the default exporter takes translations, they need `onnx`, which cannot share PyTorch's version of protobuf. */
function probeOnnx(prefix, { exportsWithDynamo }) {
  if (!exportsWithDynamo) return probe(prefix, "onnx", { PYTHONPATH: "" });
  const script = "import sysconfig; print(sysconfig.get_python_version(), end='')";
  const python = execFileSync(join(prefix, "bin/python"), ["-c", script], { encoding: "utf8" });
  const onnx = install({ name: `onnx-python-${python}`, packages: [`python=${python}`, "onnx", "ml_dtypes"] });
  const paths = [process.env.PYTHONPATH ?? [], join(onnx, `lib/python${python}/site-packages`)].flat();
  const text = probe(prefix, "onnx", { PYTHONPATH: paths.join(delimiter) });
  if (!JSON.parse(text).sections.onnx.translations) throw new Error("PYTHONPATH leads to no working onnxscript");
  return text;
}

function probe(prefix, section, variables = {}) {
  const out = join(folder, "draft.json");
  const args = ["-B", `${CATALOGS}/probe`, `--out=${out}`, `--only=${section}`];
  execFileSync(join(prefix, "bin/python"), args, { stdio: "inherit", env: { ...process.env, ...variables } });
  const text = readFileSync(out, "utf8");
  rmSync(out);
  return text;
}

/** The file has, for each minor release, the traits that differ from those of the one before. */
function storeTraits({ framework, minor }, traits) {
  const file = `${CATALOGS}/traits/${framework}.json`;
  const whole = new Map();
  let running = {};
  for (const [each, changes] of Object.entries(existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {}))
    whole.set(each, (running = { ...running, ...changes }));
  whole.set(minor, traits);

  const minors = [...whole.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const entries = minors.map((each, index) => {
    const before = whole.get(minors[index - 1]) ?? {};
    const changes = Object.entries(whole.get(each)).filter(([name, value]) => !isDeepStrictEqual(value, before[name]));
    const lines = changes.flatMap(([name, value]) =>
      value === undefined ? [] : `\n"${name}":${JSON.stringify(value)}`,
    );
    return `"${each}":{${lines.join()}\n}`;
  });
  mkdirSync(`${CATALOGS}/traits`, { recursive: true });
  writeFileSync(file, `{\n${entries.join(",\n")}\n}\n`);
}
