import type { PlantNames } from '../../../model/check/variable.ts';
import type { Formula } from '../../../goal/check/condition.ts';
import { childrenOf } from '../../../goal/check/kinds.ts';
import type { Action, CheckedProgram } from '../../../goal/check/program.ts';
import { placeKey, type Location } from '../../../core/location.ts';
import { isVisibleToCrew } from '../crew.ts';
import { LIMITS } from '../limits.ts';
import type { Update, SeenEntry } from '../messages.ts';
import type { LogEntry } from '../protocol.ts';

/** The latest entries of a simulation's log, each marked if the crew must not see it. */
export class LiveLog {
  readonly #names: PlantNames;
  readonly #telling = new Set<string>();
  #entries: SeenEntry[] = [];
  #unsent = 0;
  #reset = false;

  constructor(names: PlantNames) {
    this.#names = names;
  }

  /** Notes the `PRINT`s of a physical variable or a true value, and of any local that may have been given one. */
  study({ routines }: CheckedProgram): void {
    const secrets = routines.map(() => new Set<number>());
    const tells = (formula: Formula, routine: number): boolean => {
      if (formula.kind === 'local') return secrets[routine]!.has(formula.local);
      if (formula.kind === 'variable')
        return formula.actual || !isVisibleToCrew(this.#names.variables[formula.variable]!);
      return 'operand' in formula
        ? tells(formula.operand, routine)
        : 'left' in formula && (tells(formula.left, routine) || tells(formula.right, routine));
    };
    let isSpreading = true;
    const spread = (routine: number, local: number) => {
      isSpreading ||= !secrets[routine]!.has(local);
      secrets[routine]!.add(local);
    };
    const visit = (action: Action, routine: number) => {
      for (const statement of action) {
        if (
          statement.kind === 'print' &&
          statement.items.some((item) => item.kind !== 'text' && tells(item.value, routine))
        )
          this.#telling.add(placeKey(statement.at));
        if (statement.kind === 'let')
          for (const { local, value } of statement.sets) if (tells(value, routine)) spread(routine, local);
        if (statement.kind === 'perform')
          for (const [local, value] of statement.args.entries())
            if (tells(value, routine)) spread(statement.routine, local);
        visit(childrenOf(statement), routine);
      }
    };
    while (isSpreading) {
      isSpreading = false;
      routines.forEach(({ body }, routine) => visit(body, routine));
    }
  }

  /** What no statement wrote is a controller's, which may have been sent the truth. */
  add({ time, countdown, text }: LogEntry, at: Location | undefined): void {
    this.#entries.push({ time, countdown, text, secret: !at || this.#telling.has(placeKey(at)) });
    this.#unsent++;
    if (this.#entries.length > 2 * LIMITS.logEntries) this.#entries = this.entries;
  }

  get entries(): SeenEntry[] {
    return this.#entries.slice(-LIMITS.logEntries);
  }

  restore(entries: readonly SeenEntry[]): void {
    this.#entries = [...entries];
    this.#reset = true;
  }

  takeNews(): Update['log'] {
    const reset = this.#reset || this.#unsent > LIMITS.logEntries;
    const entries = reset ? this.entries : this.#entries.slice(this.#entries.length - this.#unsent);
    this.#unsent = 0;
    this.#reset = false;
    return { entries, reset };
  }
}
