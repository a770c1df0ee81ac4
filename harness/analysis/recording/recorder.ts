// Listens to a run's events, and keeps what reports need of them in bounded memory.
import { isTestPath } from '../../core/location.ts';
import type {
  Approach,
  CheckResult,
  Outcome,
  RunEvent,
  StatementId,
  StatementInfo,
  TaskId,
} from '../../executive/record.ts';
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

const MAX_INJECTED = 1000;

/** Listens to a run's events. */
export class Recorder {
  private readonly steps = new StepRecorder();
  private readonly timeline: TimelineRecorder;
  private readonly checks = new Map<StatementId, CheckTally>();
  private readonly decisions: (RunEvent | undefined)[] = [];
  private readonly statements: readonly StatementInfo[];
  /** The numbers that the test has failed a variable to, or applied. They may reach a check through a gauge or a vote. */
  private readonly injected = new Set<number>();
  private scrubbed = false;

  constructor(statements: readonly StatementInfo[]) {
    this.statements = statements;
    this.timeline = new TimelineRecorder((id) => (id === null ? '' : (statements[id]?.text ?? '')));
  }

  readonly take = (event: RunEvent): void => {
    const statement = event.statement === null ? undefined : this.statements[event.statement];
    let margin: Margin | null = null;
    if (statement && event.kind === 'check') {
      margin = this.markIfStaged(marginOfCheck(event.result, statement), event.result.closest);
      this.tally(statement.id, margin, event.result);
    }
    if (event.kind === 'failureBegan' && event.failure.kind === 'stuck' && !event.failure.states)
      this.noteInjected(event.failure.amount!);
    // A discrete is commanded 1 or 0, and a measurement can come to those by itself.
    if (event.kind === 'command' && statement && isTestPath(statement.at.file))
      for (const { value } of event.sets) if (value !== 0 && value !== 1) this.noteInjected(value);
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
      if (!info) continue;
      const least = marginOfAlways(margin, Boolean(outcome.coverage.tripped[info.id]), info);
      this.tally(info.id, this.markIfStaged(least, margin.least), undefined);
    }
    return {
      timeline: this.timeline.finish(outcome),
      steps: this.steps.steps,
      stepsOmitted: this.steps.omitted,
      checks: this.checks,
      beforeScrub: this.decisions.flatMap(toDecision).sort((a, b) => a.time - b.time),
    };
  }

  private noteInjected(value: number): void {
    if (this.injected.size < MAX_INJECTED) this.injected.add(value);
  }

  private markIfStaged(margin: Margin | null, approach: Approach | null): Margin | null {
    return margin?.of === 'value' && approach && this.injected.has(approach.value)
      ? { ...margin, staged: true }
      : margin;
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
