// Defines the scope in which a routine's statements are checked, and reports their diagnostics.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { describeLocation, type Location } from '../../core/location.ts';
import { quote } from '../syntax/quote.ts';
import type * as tree from '../syntax/tree.ts';
import type { Definition } from './directory.ts';
import type { RoutineRequests } from './routine-request.ts';
import type { PlantView, CheckSession } from './session.ts';
import type { LocalSlot } from './values/slot.ts';
import type { PlantReference, Reference } from './values/reference.ts';

/** One place where a routine reads a variable of the plant. */
export interface VariableRead {
  readonly node: tree.Variable;
  readonly reference: PlantReference;
  /** These three are copied from the scope of the read. */
  readonly statement: Location;
  readonly judging: boolean;
  readonly observing: boolean;
}

/** All that a statement of one routine can see. */
export interface Scope extends Definition {
  readonly session: CheckSession;
  readonly plant: PlantView;
  readonly routines: RoutineRequests;
  readonly locals: Map<string, LocalSlot>;
  /** By index, the constant that each local was declared with, until the text gives it another value. */
  readonly declaredAmounts: Map<number, number>;
  /** What the routine's statements have read so far. */
  readonly reads: VariableRead[];
  /** The names that have been reported as unknown locals. */
  readonly undeclared: Set<string>;
  /** The `<V>` parameters. Undefined stands for an argument that is unknown or wrong. */
  readonly parameters: ReadonlyMap<string, Reference | undefined>;
  /** The PERFORM that first gave the routine its arguments. */
  readonly performedAt: Location | undefined;
  /** The variable of a pattern or a role that is being checked. */
  readonly matched?: string;
  /** True within an ALWAYS or a FINALLY, where the true values count. */
  readonly judging: boolean;
  /** True within a test file or a MEANWHILE, which belong to the test and may read true values. */
  readonly observing: boolean;
  /** Where the statement that is being checked starts. */
  readonly statement: Location;
  /** The tags of the statements that this one is part of. */
  readonly tags: readonly string[];
}

/** An argument can cause these diagnostics in a line that is right for other callers. */
const DEPENDS_ON_ARGUMENTS = new Set([
  'not-a-number',
  'not-a-state',
  'unknown-state',
  'opposite-states',
  'wrong-command',
  'open-without-states',
  'read-only',
  'wrong-unit',
  'mixed-zeros',
  'two-units',
  'reading-in-product',
  'reading-and-difference',
  'converted-twice',
  'shifted-twice',
  'unclear-unit',
  'prefix-in-doubt',
  'needs-time-unit',
  'impossible-failure',
]);

/** Reports a diagnostic and returns undefined, which tells the caller to say no more about that part. */
export function report({ session, performedAt, matched }: Scope, diagnostic: Diagnostic): undefined {
  const blamesCaller = performedAt && DEPENDS_ON_ARGUMENTS.has(diagnostic.code);
  const note = blamesCaller ? ` The arguments come from the PERFORM at ${describeLocation(performedAt)}.` : '';
  const cure = matched
    ? ` This is about <${matched}>, one of the variables that are selected here. EXCEPT leaves it out.`
    : '';
  session.report({ ...diagnostic, hint: diagnostic.hint + note + cure });
  return undefined;
}

export function written({ file }: Scope, span: tree.Span): string {
  return quote(file.text, span);
}
