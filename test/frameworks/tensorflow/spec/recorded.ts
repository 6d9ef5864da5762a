import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";

/** Definitions with TensorFlow 2.19.1's OpDef, or null where it refuses them. */
export const RECORDED = JSON.parse(gunzipSync(readFileSync("test/recorded/tf_specs.json.gz")).toString()).cases.map(
  (each) => ({
    ...each,
    calls: each.calls.map(([method, first, second]) =>
      method === "Deprecated" ? { method, version: first, text: second } : { method, text: first },
    ),
  }),
);

/** Protobuf's JSON mapping spells one message in several ways. This leaves out defaults and rounds floats to 32 bits. */
export function canonical(value, field = "") {
  if (Array.isArray(value)) return value.map((item) => canonical(item, field));
  if (typeof value !== "object") return field === "f" || field === "floatVal" ? Math.fround(Number(value)) : value;
  const isDefault = (item) => field !== "defaultValue" && ["0", 0, "", false, "DT_INVALID"].includes(item);
  const entries = Object.entries(value).filter(([, item]) => !isDefault(item));
  return Object.fromEntries(entries.map(([name, item]) => [name, canonical(item, name)]));
}

const FRAGMENTS = [
  "",
  " ",
  ...`{ } [ ] ( ) < > , : = >= * ' " \\ # - + . 0 1 e x _ inf list Ref int type DT_`.split(" "),
];
const accepted = RECORDED.filter(({ opDef }) => opDef).map(({ calls }) =>
  calls.filter(({ method }) => /^(Attr|Input|Output)$/.test(method)),
);

/** The specs of an accepted definition, one of them with a few characters replaced or its end cut off. */
export const mutatedCalls = fc
  .tuple(
    fc.constantFrom(...accepted.filter((calls) => calls.length > 0)),
    fc.nat(),
    fc.nat(),
    fc.constantFrom(0, 1, 2, 1000),
    fc.constantFrom(...FRAGMENTS),
  )
  .map(([calls, which, where, length, fragment]) => {
    const { method, text } = calls[which % calls.length];
    const characters = [...text];
    characters.splice(where % (characters.length + 1), length, fragment);
    return calls.with(which % calls.length, { method, text: characters.join("") });
  });
