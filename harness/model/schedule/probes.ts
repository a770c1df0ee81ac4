/** The number of each segment's first probe, and then the number of probes. */
export function firstProbes({
  segments,
}: {
  readonly segments: readonly { readonly statements: readonly unknown[] }[];
}): number[] {
  let probes = 0;
  return [0, ...segments.map(({ statements }) => (probes += 1 + statements.length))];
}
