/// <reference types="chai" preserve="true" />
// Adds chai assertions on verdicts and on simulations.
import type { Verdict } from '../../executive/record.ts';
import { formatElapsed, formatMoment } from '../../analysis/wording.ts';
import type { PlantSimulation, RunResult } from './types.ts';

/** The name of a discrete that is to be ON, or a function that reads the simulation. */
export type Condition = string | (() => boolean);

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- chai's types are in this namespace
  namespace Chai {
    interface Assertion {
      /** The run ended with this verdict and, if `reason` is given, with a reason that contains it in any letter case. */
      verdict(verdict: Verdict, reason?: string): Assertion;
      /** Advances the simulation until the condition is true, which must be within `seconds` of simulated time. */
      becomeTrueWithin(seconds: number, condition: Condition): Assertion;
      /** Advances the simulation by `seconds`; the condition must be true now and at the end of each cycle. */
      stayTrueFor(seconds: number, condition: Condition): Assertion;
    }
  }
}

const VERDICTS: readonly string[] = ['go', 'scrub', 'nogo', 'hazard', 'timeout', 'error'] satisfies Verdict[];

/** The plugin for `chai.use`. Misuse throws a TypeError, so that it cannot pass under a `not`. */
export const goalChai: Chai.ChaiPlugin = ({ Assertion, AssertionError }, { flag }) => {
  /** chai's own `assert` is avoided, because it would take `#{this}` in a user's text for a placeholder. */
  const judge = (assertion: Chai.AssertionStatic, holds: boolean, claim: (to: string) => string, values = {}) => {
    const negated = Boolean(flag(assertion, 'negate'));
    if (holds !== negated) return;
    const message = [flag(assertion, 'message') as string | undefined, claim(negated ? 'not to' : 'to')]
      .filter(Boolean)
      .join(': ');
    throw new AssertionError(message, { showDiff: false, ...values }, flag(assertion, 'ssfi') as () => void);
  };

  Assertion.addMethod('verdict', function (verdict: Verdict, reason?: string) {
    const result = this._obj as Partial<RunResult> | undefined;
    if (typeof result?.explanation !== 'string')
      throw new TypeError('`verdict` needs the result of a run. Is an `await` missing?');
    if (!VERDICTS.includes(verdict))
      throw new TypeError(`The verdicts are ${VERDICTS.join(', ')}; ${verdict} is none.`);
    // A test that showed nothing fails whatever its verdict is, and even under a `not`.
    if (result.explanation.startsWith('NOT TESTED'))
      throw new AssertionError(`${result.program} was ${result.explanation}`);
    const holds =
      result.verdict === verdict && (result.reason ?? '').toUpperCase().includes(reason?.toUpperCase() ?? '');
    const wanted = reason === undefined ? verdict : `${verdict} because of "${reason}"`;
    const claim = (to: string) => `expected ${result.program} ${to} end ${wanted}, but it ended ${result.explanation}`;
    judge(this, holds, claim, { expected: verdict, actual: result.verdict });
  });

  Assertion.addMethod('becomeTrueWithin', function (seconds: number, condition: Condition) {
    const { simulation, holds, subject } = watching(this._obj, condition);
    const became = simulation.advanceUntil(holds, seconds);
    const fact = `it was ${became ? 'true' : 'still false'} at ${formatMoment(simulation)}`;
    judge(this, became, (to) => `expected ${subject} ${to} become true within ${formatElapsed(seconds)}, but ${fact}`);
  });

  Assertion.addMethod('stayTrueFor', function (seconds: number, condition: Condition) {
    const { simulation, holds, subject } = watching(this._obj, condition);
    const stayed = !simulation.advanceUntil(() => !holds(), seconds);
    const fact = `it was ${stayed ? 'still true' : 'false'} at ${formatMoment(simulation)}`;
    judge(this, stayed, (to) => `expected ${subject} ${to} stay true for ${formatElapsed(seconds)}, but ${fact}`);
  });
};

function watching(target: unknown, condition: Condition) {
  if (typeof (target as Partial<PlantSimulation> | undefined)?.advanceUntil !== 'function')
    throw new TypeError('This assertion needs a simulation.');
  const simulation = target as PlantSimulation;
  const subject = typeof condition === 'string' ? condition : String(condition).replace(/^\(\)\s*=>\s*/, '');
  const holds = () => {
    const value: unknown = typeof condition === 'string' ? simulation.read(condition) : condition();
    if (typeof value !== 'boolean')
      throw new TypeError(`A condition must be true or false, and ${subject} is ${String(value)}.`);
    return value;
  };
  return { simulation, holds, subject };
}
