// Lists the functions of the model language, and how many arguments each takes.
/** How a function or a routine is called. */
export interface Signature {
  readonly least: number;
  readonly most: number;
  /** How to write it, for a hint. */
  readonly synopsis: string;
}

function taking(parameters: string, names: string): [string, Signature][] {
  const least = parameters.split(', ').filter((parameter) => parameter !== '...').length;
  const most = parameters.endsWith('...') ? Infinity : least;
  return names.split(' ').map((name) => [name, { least, most, synopsis: `${name}(${parameters})` }]);
}

/** All the functions, by name. */
export const FUNCTIONS: ReadonlyMap<string, Signature> = new Map([
  ...taking('d, on, off', 'LFS'),
  ...taking('x, low, high', 'CLAMP'),
  ...taking('x, x1, y1, ...', 'LOOKUP'),
  ...taking('a, b, ...', 'MIN MAX'),
  ...taking('a, b', 'BAND BOR BXOR MOD'),
  ...taking('y, x', 'ATAN2'),
  ...taking('sigma', 'NOISE'),
  ...taking('x', 'ABS SQRT EXP LOG LOG10 SIN COS TAN ASIN ACOS ATAN INT'),
]);

/** Says what is wrong with the number of arguments, if anything is. */
export function countProblem({ least, most }: Signature, given: number): string | undefined {
  if (given >= least && given <= most) return undefined;
  const wanted = least === most ? least : most === Infinity ? `${least} or more` : `${least} to ${most}`;
  return `takes ${wanted} argument${most === 1 ? '' : 's'}, not ${given}`;
}
