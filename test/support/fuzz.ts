/** How many inputs a seeded random test tries: few as a rule, and `OPLENS_FUZZ_RUNS` for a long search. */
export function fuzzRuns(usual: number) {
  return Number(process.env.OPLENS_FUZZ_RUNS ?? usual);
}
