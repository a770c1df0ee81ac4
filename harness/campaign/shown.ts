// Tells what one run of a campaign has really shown: whether its slips met their steps, and whether its end was judged.
import { groupBy } from '../core/collections.ts';
import { placeKey } from '../core/location.ts';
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
  readonly #ownChecks: readonly StatementInfo[];

  constructor(space: FailureSpace, { instructions, statements }: Code, faultFree: TrialResult) {
    this.#space = space;
    this.#faultFree = faultFree;
    const asks = instructions.filter((instruction) => instruction.kind === 'ask');
    this.#asks = groupBy(asks, ({ step }) => step);
    const places = new Set(space.header.ownChecks.map(placeKey));
    this.#ownChecks = statements.filter(({ kind, at }) => kind === 'verify' && places.has(placeKey(at)));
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
   * and no `ALWAYS` or `FINALLY` in force. A check after the last command takes the place of any.
   */
  skippedCheck(result: TrialResult): StatementInfo | undefined {
    const finalCheckOf = ({ finalChecks }: TrialResult) => this.#ownChecks.find(({ id }) => finalChecks.includes(id));
    if (result.verdict !== 'go' || result.endJudged || finalCheckOf(result)) return undefined;
    const usual = finalCheckOf(this.#faultFree);
    if (usual) return usual;
    const differing = this.#ownChecks.filter(({ id }) => isDecided(result, id) !== isDecided(this.#faultFree, id));
    return differing.some(({ id }) => isDecided(result, id)) ? undefined : differing[0];
  }
}
