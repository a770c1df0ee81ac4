// Keeps the latest entries of a simulation's log, and marks those that the crew must not see.
import type { PlantNames } from '../../../model/check/variable.ts';
import type { Formula } from '../../../goal/check/condition.ts';
import { childrenOf } from '../../../goal/check/kinds.ts';
import type { Action, CheckedProgram } from '../../../goal/check/program.ts';
import { placeKey, type Location } from '../../../core/location.ts';
import { isVisibleToCrew } from '../crew.ts';
import { LIMITS } from '../limits.ts';
import type { Update, MarkedLogEntry } from '../messages.ts';
import type { Debrief, LogEntry } from '../protocol.ts';

export interface SavedLog {
  readonly entries: readonly MarkedLogEntry[];
  readonly events: readonly LogEntry[];
  readonly dropped: number;
}

interface Print {
  readonly at: Location;
  readonly text: string;
}

/** Typed commands all stand at one place, so their text must tell them apart. */
const keyOf = ({ at, text }: Print) => `${placeKey(at)} ${text}`;

export class LiveLog {
  readonly #names: PlantNames;
  readonly #secretPrints = new Set<string>();
  #entries: MarkedLogEntry[] = [];
  /** A debrief's events are kept apart, so that a procedure which prints much cannot push them out. */
  #events: LogEntry[] = [];
  #dropped = 0;
  #unsent = 0;
  #reset = false;

  constructor(names: PlantNames) {
    this.#names = names;
  }

  /** Finds the `PRINT`s that show a physical variable or a true value, or any local that may have been given one. */
  findSecretPrints({ routines }: CheckedProgram): void {
    const secrets = routines.map(() => new Set<number>());
    const isSecret = (formula: Formula, routine: number): boolean => {
      if (formula.kind === 'local') return secrets[routine]!.has(formula.local);
      if (formula.kind === 'variable')
        return formula.actual || !isVisibleToCrew(this.#names.variables[formula.variable]!);
      return 'operand' in formula
        ? isSecret(formula.operand, routine)
        : 'left' in formula && (isSecret(formula.left, routine) || isSecret(formula.right, routine));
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
          statement.items.some((item) => item.kind !== 'text' && isSecret(item.value, routine))
        )
          this.#secretPrints.add(keyOf(statement));
        if (statement.kind === 'let')
          for (const { local, value } of statement.sets) if (isSecret(value, routine)) spread(routine, local);
        if (statement.kind === 'enter' && isSecret(statement.source, routine)) spread(routine, statement.set.local);
        if (statement.kind === 'perform')
          for (const [local, value] of statement.args.entries())
            if (isSecret(value, routine)) spread(statement.routine, local);
        visit(childrenOf(statement), routine);
      }
    };
    while (isSpreading) {
      isSpreading = false;
      routines.forEach(({ body }, routine) => visit(body, routine));
    }
  }

  /** A line with no statement comes from a controller. It is secret, since the controller may have been sent true values. */
  isSecretPrint(statement: Print | undefined): boolean {
    return !statement || this.#secretPrints.has(keyOf(statement));
  }

  add(entry: LogEntry, secret: boolean): void {
    this.#entries.push({ ...entry, secret });
    this.#unsent++;
    if (this.#entries.length > 2 * LIMITS.logEntries) this.#entries = this.entries;
    if (entry.kind === 'print' || this.#events.push(entry) <= LIMITS.debriefEvents) return;
    // What was injected is the last to go.
    const oldest = this.#events.findIndex(({ kind }) => kind !== 'failure');
    this.#events.splice(oldest < LIMITS.debriefEvents / 2 ? Math.max(0, oldest) : 0, 1);
    this.#dropped++;
  }

  get entries(): MarkedLogEntry[] {
    return this.#entries.slice(-LIMITS.logEntries);
  }

  get forDebrief(): Pick<Debrief, 'events' | 'dropped'> {
    return { events: [...this.#events], dropped: this.#dropped };
  }

  save(): SavedLog {
    return { entries: this.entries, ...this.forDebrief };
  }

  restore({ entries, events, dropped }: SavedLog): void {
    this.#entries = [...entries];
    this.#events = [...events];
    this.#dropped = dropped;
    this.#reset = true;
  }

  takeUnsent(): Update['log'] {
    const reset = this.#reset || this.#unsent > LIMITS.logEntries;
    const entries = reset ? this.entries : this.#entries.slice(this.#entries.length - this.#unsent);
    this.#unsent = 0;
    this.#reset = false;
    return { entries, reset };
  }
}
