// Keeps the checkpoints that a session can be rewound to, oldest first.
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { CheckpointInfo } from '../protocol.ts';
import type { SessionSnapshot, Session } from './session.ts';

export class Checkpoints {
  readonly #session: Session;
  readonly #kept: { readonly info: CheckpointInfo; readonly saved: SessionSnapshot }[] = [];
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
    return this.#keep(label, false);
  }

  takeAutomatic(label: string): void {
    if (this.#session.controllers.length > 0) return;
    this.#keep(label, true);
    this.#thin();
  }

  rewind(checkpoint: number): void {
    const index = this.#kept.findIndex(({ info }) => info.checkpoint === checkpoint);
    if (index < 0)
      throw refusal('notFound', `There is no checkpoint ${checkpoint}.`, 'The method checkpoints lists them.');
    this.#session.restore(this.#kept[index]!.saved);
    this.#kept.splice(index + 1);
  }

  #keep(label: string, automatic: boolean): CheckpointInfo {
    const saved = this.#session.save();
    const { time, countdown } = this.#session.simulation;
    const info = { checkpoint: ++this.#last, label, automatic, time, countdown };
    this.#kept.push({ info, saved });
    return info;
  }

  /**
   * Drops the checkpoint whose loss leaves the smallest gap for its age, so that recent ones stay closest together. The
   * first and the last are kept.
   */
  #thin(): void {
    const all = this.list();
    if (all.filter(({ automatic }) => automatic).length <= LIMITS.automaticCheckpoints) return;
    const now = this.latestTime;
    const losses = all.map(({ automatic, time }, index) => {
      const [before, after] = [all[index - 1], all[index + 1]];
      return automatic && before && after ? (after.time - before.time) / (now - time + 1) : Infinity;
    });
    this.#kept.splice(losses.indexOf(Math.min(...losses)), 1);
  }
}
