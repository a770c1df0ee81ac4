// Tells what one run of a campaign has really shown: whether its slips met their steps, and whether its end was judged.
import { groupBy } from '../core/collections.ts';
import type { StatementId, StatementInfo } from '../executive/record.ts';
import type { Code } from '../goal/bytecode/instruction.ts';
import { stepOf } from '../goal/check/stand-ins.ts';
import type { FailureSpace } from './space.ts';
import type { Fault, TrialResult } from './trial.ts';

const isDecided = ({ coverage }: TrialResult, id: StatementId) => coverage[id] === '1' || coverage[id] === '2';

export class Shown {
  readonly #space: FailureSpace;
  readonly #faultFree: TrialResult;
  readonly #asks: ReadonlyMap<string, readonly { readonly statement: StatementId }[]>;
  /** The `VERIFY`s with no `ELSE` that the test itself states. */
  readonly #ownChecks: readonly StatementInfo[];

  constructor(space: FailureSpace, { instructions, statements, routines }: Code, faultFree: TrialResult) {
    this.#space = space;
    this.#faultFree = faultFree;
    const asks = instructions.filter((instruction) => instruction.kind === 'ask');
    this.#asks = groupBy(asks, ({ step }) => step);
    const own = new Set(routines.flatMap(({ name, belongsToTest }) => (belongsToTest ? name : [])));
    this.#ownChecks = instructions
      .flatMap((each) => (each.kind === 'decide' && each.role === 'assertion' ? statements[each.statement]! : []))
      .filter(({ routine }) => own.has(routine));
  }

  /** Gives the faults that began. A slip has not, if the run never asked its step. */
  begun(faults: readonly Fault[], { end, coverage }: TrialResult): Fault[] {
    return this.#space.begun({ faults, values: [] }, end).filter(({ mode }) => {
      const { slip, variable } = this.#space.mode(mode);
      const asks = slip && this.#asks.get(stepOf(this.#space.header.operator, variable).name);
      return !asks || asks.some(({ statement }) => coverage[statement] !== '0');
    });
  }

  /**
   * Gives a check of the fault-free run that this run went round on its way to `go`, with no other check in its place
   * and no `ALWAYS` or `FINALLY` in force.
   */
  skippedCheck(result: TrialResult): StatementInfo | undefined {
    if (result.verdict !== 'go' || result.endJudged) return undefined;
    const differing = this.#ownChecks.filter(({ id }) => isDecided(result, id) !== isDecided(this.#faultFree, id));
    return differing.some(({ id }) => isDecided(result, id)) ? undefined : differing[0];
  }
}
