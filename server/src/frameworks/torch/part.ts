import type { Framework } from "../../core/framework";

/** What one of PyTorch's languages adds to the rules that all of them share. */
export type Part = Required<Pick<Framework, "codes" | "topics" | "judges" | "generators">>;
