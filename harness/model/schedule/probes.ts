// Numbers the probes that the profiler samples. A segment has one for its start and end, and then one for each
// statement.

/** Gives the number of each segment's first probe, and then the number of probes in all. */
export function firstProbes({
  segments,
}: {
  readonly segments: readonly { readonly statements: readonly unknown[] }[];
}): number[] {
  let probes = 0;
  return [0, ...segments.map(({ statements }) => (probes += 1 + statements.length))];
}
