// Keeps the checkpoints that a session can be rewound to, oldest first.
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { CheckpointInfo } from '../protocol.ts';
import type { SessionSnapshot, Session } from './session.ts';

/** Why a checkpoint was taken. */
type Cause = 'asked' | 'load' | 'injection' | 'runAhead' | 'time';

export class Checkpoints {
  readonly #session: Session;
  readonly #kept: { readonly info: CheckpointInfo; readonly cause: Cause; readonly saved: SessionSnapshot }[] = [];
  #last = 0;

  constructor(session: Session) {
    this.#session = session;
  }

  list(): CheckpointInfo[] {
    return this.#kept.map(({ info }) => info);
  }

  get latestTime(): number {
    return this.#kept.at(-1)?.info.time ?? 0;
  }

  take(label: string): CheckpointInfo {
    if (this.list().filter(({ automatic }) => !automatic).length >= LIMITS.namedCheckpoints)
      throw refusal('limit', `A simulation keeps at most ${LIMITS.namedCheckpoints} checkpoints that were asked for.`);
    return this.#keep(label, 'asked');
  }

  takeAutomatic(label: string, cause: Exclude<Cause, 'asked'>): void {
    if (this.#session.controllers.length > 0) return;
    this.#keep(label, cause);
    if (cause === 'time') this.#thin();
    else this.#limitEvents();
  }

  rewind(checkpoint: number): void {
    const index = this.#kept.findIndex(({ info }) => info.checkpoint === checkpoint);
    if (index < 0)
      throw refusal('notFound', `There is no checkpoint ${checkpoint}.`, 'The method checkpoints lists them.');
    this.#session.restore(this.#kept[index]!.saved);
    this.#kept.splice(index + 1);
  }

  #keep(label: string, cause: Cause): CheckpointInfo {
    const saved = this.#session.save();
    const kinds = { automatic: cause !== 'asked', periodic: cause === 'time' };
    const info = { checkpoint: ++this.#last, label, ...kinds, ...this.#session.observer.now };
    this.#kept.push({ info, cause, saved });
    return info;
  }

  /** Past the limit the oldest goes, and one before an injection only if no other is left. */
  #limitEvents(): void {
    const earlier = this.#kept.slice(0, -1);
    const events = ['runAhead', 'injection'].flatMap((wanted) => earlier.filter(({ cause }) => cause === wanted));
    if (events.length >= LIMITS.eventCheckpoints) this.#kept.splice(this.#kept.indexOf(events[0]!), 1);
  }

  /**
   * Drops the periodic checkpoint whose loss leaves the smallest gap for its age, so that recent ones stay closest
   * together. The last is kept.
   */
  #thin(): void {
    const all = this.list();
    if (all.filter(({ periodic }) => periodic).length <= LIMITS.periodicCheckpoints) return;
    const now = this.latestTime;
    const losses = all.map(({ periodic, time }, index) => {
      const [before, after] = [all[index - 1], all[index + 1]];
      return periodic && before && after ? (after.time - before.time) / (now - time + 1) : Infinity;
    });
    this.#kept.splice(losses.indexOf(Math.min(...losses)), 1);
  }
}
