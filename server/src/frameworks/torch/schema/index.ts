export { parseOpName, parsePrinted, parseSchema } from "./parse";
export { printPlainType, printSchema, printType } from "./print";
export { repairs } from "./repair";
export { isKeyword } from "./tokens";
export * from "./types";
