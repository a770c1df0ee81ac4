// Nests the statements of a program, which are parsed one at a time.
import { nestedTooDeep, syntaxError } from '../../core/diagnostics/syntax.ts';
import { MAX_NESTING } from '../../core/limits.ts';
import type { Location } from '../../core/location.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import type { Action, Statement } from './tree.ts';

/** The parts of a statement that later lines complete. */
interface Unfinished {
  readonly kind: Statement['kind'];
  readonly at: Location;
  readonly action?: Action;
  otherwise?: Action;
  fullEnd: number;
}

interface Sequence {
  readonly statements: Statement[];
  /** The statements that hold the sequence, outermost first, within the sequence around them. */
  readonly holders: Unfinished[];
  readonly depth: number;
}

/** Builds the body of one program: fills each `BEGIN SEQUENCE`, and gives each `ELSE` to its branch. */
export class BodyBuilder {
  readonly statements: Statement[] = [];
  readonly #problems: Problems;
  readonly #outer: Sequence[] = [];
  #sequence: Sequence = { statements: this.statements, holders: [], depth: 0 };
  /** Holds the last statement, the last one of its action, and so on inward. An `ELSE` belongs to one of these. */
  #recent: Unfinished[] = [];

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  /** Adds an empty sequence that is already closed. */
  addMarker(marker: Statement | undefined): void {
    if (marker) this.#sequence.statements.push(marker);
  }

  add(statement: Statement, opensSequence: boolean): void {
    this.#sequence.statements.push(statement);
    this.#recent = [];
    this.#descend([statement], opensSequence);
  }

  /** Returns false if there is no branch for it. */
  addElse(action: Action, end: number, opensSequence: boolean): boolean {
    const index = this.#recent.findLastIndex(({ kind, otherwise }) => kind === 'branch' && !otherwise);
    const branch = this.#recent[index];
    if (!branch) return false;
    branch.otherwise = action;
    this.#recent.length = index + 1;
    for (const statement of this.#recent) statement.fullEnd = end;
    this.#descend(action, opensSequence);
    return true;
  }

  /** Whether the last statement did not parse, so that it may have been a branch. */
  followsInvalid(): boolean {
    return this.#recent.some(({ kind }) => kind === 'invalid');
  }

  /** Returns false if no sequence is open. */
  endSequence(end: number): boolean {
    const outer = this.#outer.pop();
    if (!outer) return false;
    this.#recent = this.#sequence.holders;
    for (const statement of this.#recent) statement.fullEnd = end;
    this.#sequence = outer;
    return true;
  }

  reportOpenSequence(): void {
    const holder = this.#sequence.holders.at(-1);
    if (holder) this.#problems.add(syntaxError(holder.at, 'This sequence never ends.', 'End it with `END SEQUENCE;`.'));
  }

  #descend(outermost: Action, opensSequence: boolean): void {
    let action: Action | undefined = outermost;
    for (let last: Unfinished | undefined = action.at(-1); last; last = action?.at(-1)) {
      this.#recent.push(last);
      action = last.otherwise ?? last.action;
    }
    const levels = this.#recent.filter(({ kind, action, otherwise }) => kind !== 'chain' && (action ?? otherwise));
    const depth = this.#sequence.depth + levels.length;
    const innermost = levels.at(-1);
    if (depth > MAX_NESTING && innermost) this.#problems.stop(nestedTooDeep(innermost.at));
    if (!opensSequence || !action) return;
    this.#outer.push(this.#sequence);
    // The grammar made this empty action so that it could be filled here.
    this.#sequence = { statements: action as Statement[], holders: this.#recent, depth };
    this.#recent = [];
  }
}
