import { forEachFact, forEachGroup, forEachKey } from "../../../core/rule";
import { gatherGroup } from "../dispatch/table";
import { misfitSymbolics } from "../model/exports";
import { refusedNames, symbolics, translations } from "../model/facts";
import { arityMismatch } from "./arity-mismatch";
import { duplicateSymbolic } from "./duplicate-symbolic";
import { invalidName } from "./invalid-name";
import { invalidTranslation } from "./invalid-translation";
import { overriddenSymbolic } from "./overridden-symbolic";
import { shadowedSymbolic } from "./shadowed-symbolic";
import { functionSymbolic, symbolicParameters } from "./symbolic-parameters";
import { wrongExporter } from "./wrong-exporter";

export const ruleSets = [
  forEachKey([symbolics], gatherGroup, [
    duplicateSymbolic,
    overriddenSymbolic,
    shadowedSymbolic,
    arityMismatch,
    symbolicParameters,
    wrongExporter,
  ]),
  forEachFact(misfitSymbolics, [functionSymbolic]),
  forEachFact(translations, [invalidTranslation]),
  forEachGroup(refusedNames, [invalidName]),
];
