// How a `PERFORM` asks for its program to be checked with its arguments. `routines.ts` answers these requests.
import type { Location } from '../../core/location.ts';
import type { Definition } from './directory.ts';
import type { Reference } from './values/reference.ts';
import type { States } from './values/slot.ts';
import type { NumberValue } from './values/value.ts';

/** What a routine knows about one argument. It is undefined if the argument is wrong, or if there is no caller. */
export type Binding =
  | { readonly kind: 'variable'; readonly reference: Reference }
  | { readonly kind: 'number'; readonly argument: NumberValue }
  | { readonly kind: 'state'; readonly states: States }
  | undefined;

export interface RoutineRequest extends Definition {
  readonly bindings: readonly Binding[];
  readonly judging: boolean;
  readonly at: Location | undefined;
}

export interface RoutineRequests {
  /** Returns the index that the routine has, or will have once it is checked. Returns undefined past the limit on copies. */
  request(request: RoutineRequest): number | undefined;
}
