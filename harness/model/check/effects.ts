// Says what each kind of checked statement reads and assigns. Code that only follows the flow of data asks here, and so
// needs no change for a new kind of statement.
import type { Element, ModelExpression, ModelStatement, Scalar } from './plant.ts';

/** One variable, local or array element that a statement assigns. */
export interface Write {
  readonly target: Scalar | Element;
  /** The expression whose value it gets. An integral has none: it is computed from its own past. */
  readonly value: ModelExpression | undefined;
  /**
   * - `now`: during the run.
   * - `later`: only by a timer, in a later cycle.
   * - `nowOrLater`: by a timer, or during the run if that delay is 0.
   * - `state`: during the run, as physical state that is carried from run to run. A failure holds its true value.
   */
  readonly timing: 'now' | 'later' | 'nowOrLater' | 'state';
}

/** All that one statement reads and assigns. */
export interface Effects {
  /** The expressions that it evaluates, in the order in which they are written. */
  readonly reads: readonly ModelExpression[];
  readonly writes: readonly Write[];
  /** The arrays that it takes whole, as arguments. */
  readonly arraysRead: readonly number[];
  readonly arraysWritten: readonly number[];
}

const NONE: readonly never[] = [];

function effects(
  reads: Effects['reads'],
  writes: Effects['writes'],
  arraysRead: readonly number[] = NONE,
  arraysWritten: readonly number[] = NONE,
): Effects {
  return { reads, writes, arraysRead, arraysWritten };
}

/** The effects of a `DIF` are those of the statement that it guards, and the reading of its test. */
export function effectsOf(statement: ModelStatement): Effects {
  switch (statement.kind) {
    case 'assign': {
      const { target, value } = statement;
      const reads = target.kind === 'element' ? [...target.indices, value] : [value];
      return effects(reads, [{ target, value, timing: 'now' }]);
    }
    case 'relay': {
      const { target, value, onDelay, offDelay } = statement;
      return effects([value], [{ target, value, timing: onDelay > 0 && offDelay > 0 ? 'later' : 'nowOrLater' }]);
    }
    case 'integrate': {
      const { target, rate, delta, low, high } = statement;
      const reads = [rate, delta, low, high].filter((part) => part !== undefined);
      return effects(reads, [{ target, value: undefined, timing: 'state' }]);
    }
    case 'update': {
      const { target, value, tolerance } = statement;
      return effects([value, tolerance], [{ target, value, timing: 'state' }]);
    }
    case 'propagate': {
      const { value, taps } = statement;
      return effects(
        [value],
        taps.map(({ target }) => ({ target, value, timing: 'later' })),
      );
    }
    case 'sort':
      return effects(NONE, NONE, [statement.values], [statement.order]);
    case 'flow': {
      const { conductances, heads, pressures, flows } = statement;
      return effects(NONE, NONE, [conductances, heads, pressures], [pressures, flows]);
    }
    case 'if': {
      const { reads, writes, arraysRead, arraysWritten } = effectsOf(statement.then);
      return effects([statement.test, ...reads], writes, arraysRead, arraysWritten);
    }
    case 'jump':
    case 'label':
      return effects(NONE, NONE);
  }
}
