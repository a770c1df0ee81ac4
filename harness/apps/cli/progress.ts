// Draws a progress bar on standard error.
import type { Progress } from '../../campaign/campaign.ts';
import { PlanPace } from '../../report/terminal/plan.ts';
import { countOf } from '../../core/words.ts';

const WIDTH = 24;
const REDRAW_MILLISECONDS = 100;
const CLEAR_LINE = '\r\u001b[K';

type Stream = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

/** One line that redraws itself. It draws nothing unless standard error is a terminal. */
export class ProgressLine {
  readonly #stream: Stream;
  #drawn = -Infinity;

  constructor(stream: Stream = process.stderr) {
    this.#stream = stream;
  }

  draw(share: number, text: string): void {
    const now = performance.now();
    if (!this.#stream.isTTY || now - this.#drawn < REDRAW_MILLISECONDS) return;
    this.#drawn = now;
    const line = `${'█'.repeat(Math.floor(share * WIDTH)).padEnd(WIDTH, '░')} ${Math.floor(share * 100)}%  ${text}`;
    this.#stream.write(CLEAR_LINE + line.slice(0, (this.#stream.columns || 80) - 1));
  }

  clear(): void {
    if (this.#drawn > -Infinity) this.#stream.write(CLEAR_LINE);
  }
}

/** Shows a campaign's progress through its budget or, if it has none, through its plan. */
export class ProgressBar extends ProgressLine {
  readonly #budget: { readonly runs: number; readonly seconds: number };
  readonly #started = performance.now();
  readonly #pace = new PlanPace();

  constructor(budget: { runs: number; seconds: number }, stream?: Stream) {
    super(stream);
    this.#budget = budget;
  }

  readonly show = ({ stage, runs, extraRuns, findings, plan }: Progress): void => {
    const seconds = (performance.now() - this.#started) / 1000;
    const share = Math.min(1, Math.max(runs / this.#budget.runs, seconds / this.#budget.seconds));
    const shrinking = extraRuns > 0 ? `, ${extraRuns} more to shrink` : '';
    const made = `${countOf(runs, 'run')}${shrinking}, ${countOf(findings, 'finding')}`;
    if (!plan || Math.min(this.#budget.runs, this.#budget.seconds) < Infinity) this.draw(share, made);
    else this.draw(plan.decided / plan.cells, stage === 'plan' ? `${this.#pace.describe(plan)}; ${made}` : made);
  };
}
