// Listens to a run's events, and keeps what reports need of them in bounded memory.
import type { CheckResult, Outcome, RunEvent, StatementId, StatementInfo, TaskId } from '../../executive/record.ts';
import { marginOfAlways, marginOfCheck, thinner, type Margin } from './margin.ts';
import { StepRecorder, type Step } from './steps.ts';
import { TimelineRecorder, type Timeline } from './timeline.ts';

/** A condition was decided. */
export interface Decision {
  readonly statement: StatementId;
  readonly time: number;
  /** Only a check has a result. */
  readonly result?: CheckResult;
  /** For a statement that is no check, the variables of the comparisons that decided it. */
  readonly variables?: readonly string[];
}

export interface CheckTally {
  margin: Margin | null;
  /** The result that gave the margin. An `ALWAYS` that held has none. */
  result: CheckResult | undefined;
}

/** What a report needs of a run beyond its outcome. Its size is bounded by the program's, however long the run. */
export interface Recording {
  readonly timeline: Timeline;
  readonly steps: readonly Step[];
  /** How many runs of statements found no room among the steps. */
  readonly stepsOmitted: number;
  readonly checks: ReadonlyMap<StatementId, CheckTally>;
  /** The last decision of each statement before the first `SCRUB`, the latest last. */
  readonly beforeScrub: readonly Decision[];
}

/** Listens to a run's events. */
export class Recorder {
  private readonly steps = new StepRecorder();
  private readonly timeline: TimelineRecorder;
  private readonly checks = new Map<StatementId, CheckTally>();
  private readonly decisions: (RunEvent | undefined)[] = [];
  private readonly statements: readonly StatementInfo[];
  private scrubbed = false;

  constructor(statements: readonly StatementInfo[]) {
    this.statements = statements;
    this.timeline = new TimelineRecorder((id) => (id === null ? '' : (statements[id]?.text ?? '')));
  }

  readonly take = (event: RunEvent): void => {
    const statement = event.statement === null ? undefined : this.statements[event.statement];
    let margin: Margin | null = null;
    if (statement && event.kind === 'check') {
      margin = marginOfCheck(event.result, statement);
      this.tally(statement.id, margin, event.result);
    }
    if (event.kind === 'scrub') this.scrubbed = true;
    if (statement && !this.scrubbed && ('variables' in event || event.kind === 'check'))
      this.decisions[statement.id] = event;
    this.steps.take(event, statement, margin);
    this.timeline.take(event);
  };

  readonly wantsCheck = (task: TaskId, statement: StatementId, margin: number): boolean =>
    this.steps.isWorthRecording(task, statement, margin);

  finish(outcome: Outcome): Recording {
    for (const margin of outcome.margins) {
      const info = this.statements[margin.statement];
      if (info)
        this.tally(info.id, marginOfAlways(margin, Boolean(outcome.coverage.tripped[info.id]), info), undefined);
    }
    return {
      timeline: this.timeline.finish(outcome),
      steps: this.steps.steps,
      stepsOmitted: this.steps.omitted,
      checks: this.checks,
      beforeScrub: this.decisions.flatMap(toDecision).sort((a, b) => a.time - b.time),
    };
  }

  private tally(statement: StatementId, margin: Margin | null, result: CheckResult | undefined): void {
    const tally = this.checks.get(statement);
    if (!tally || thinner(tally.margin, margin) !== tally.margin) this.checks.set(statement, { margin, result });
  }
}

function toDecision(event: RunEvent | undefined, statement: StatementId): Decision[] {
  if (event?.kind === 'check') return [{ statement, time: event.time, result: event.result }];
  return event && 'variables' in event
    ? [{ statement, time: event.time, variables: event.variables.map(({ name }) => name) }]
    : [];
}
