// Turns one run's events and outcome into a trial's result.
import type { PlantNames, VariableId } from '../model/check/variable.ts';
import {
  isUntested,
  type Moment,
  type NamedValue,
  type Outcome,
  type RunEvent,
  type StatementInfo,
} from '../executive/record.ts';
import type { TraceEvent, Trial, TrialEnding, TrialResult } from './trial.ts';
import { variablesIn } from './walk.ts';

const MAX_VARIABLES = 12;
/** Of each statement or variable, this many events are kept. After that, only the 8th, 16th, … and the last are. */
const ALWAYS_KEPT = 4;
const MAX_EVENTS = { underFailures: 120, faultFree: 4000 };
/** Watching stops after this many readings, which take a few seconds. */
const MAX_READINGS = 2e8;

const UNOBSERVED = { trace: [], survey: null, path: '', departure: null, filedAt: [] };

const variablesRead = new WeakMap<StatementInfo, VariableId[]>();

/** What the observer may read of a running simulation. */
export interface SimulationView extends Moment {
  read(variable: VariableId): number;
}

/** Gathers a run's events into a trace of bounded size. */
export class Observer {
  /** It is set once the simulation has started. */
  view: SimulationView | undefined;
  readonly #names: PlantNames;
  readonly #statements: readonly StatementInfo[];
  readonly #from: number;
  readonly #watch: readonly VariableId[];
  readonly #states: number[];
  readonly #trace: TraceEvent[] = [];
  readonly #sources = new Map<number, { count: number; last: TraceEvent | undefined }>();
  readonly #maxEvents: number;
  #readings = 0;

  constructor(names: PlantNames, statements: readonly StatementInfo[], { faults, values, watch = [] }: Trial) {
    this.#names = names;
    this.#statements = statements;
    this.#from = values.length > 0 ? 0 : (faults[0]?.onset ?? 0);
    this.#watch = watch;
    this.#states = watch.map((variable) => names.variables[variable]!.initial);
    this.#maxEvents =
      faults.length + values.length > 0 && watch.length === 0 ? MAX_EVENTS.underFailures : MAX_EVENTS.faultFree;
  }

  readonly onEvent = (event: RunEvent): void => {
    const { statement } = event;
    if (statement === null || event.time < this.#from) return;
    const add = (kind: TraceEvent['kind'], variables: TraceEvent['variables'], moment: Moment = event) => {
      if (variables.length > 0)
        this.#add(statement, { time: moment.time, countdown: moment.countdown, statement, kind, variables });
    };
    switch (event.kind) {
      case 'command':
        return add('command', this.#identify(event.sets));
      case 'pulseEnded':
        return add('command', this.#identify([event]));
      case 'branch':
      case 'waited':
      case 'monitorTripped':
        return add('reading', this.#identify(event.variables));
      case 'check':
      case 'checkRepeated':
      case 'answered':
      case 'monitorArmed':
      case 'monitorReleased':
        return add('reading', this.#read(statement));
      case 'asked':
      case 'countdownHeld':
      case 'countdownResumed':
      case 'countdownStarted':
      case 'failureBegan':
      case 'failureEnded':
      case 'finally':
      case 'log':
      case 'programEntered':
      case 'programLeft':
      case 'safing':
      case 'scrub':
      case 'statementEnded':
      case 'statementStarted':
      case 'taskEnded':
      case 'taskStarted':
      case 'verdict':
      case 'windDown':
        return;
    }
  };

  readonly onCycle = (): void => {
    const { view } = this;
    if (!view || (this.#readings += this.#watch.length + 8) > MAX_READINGS) return;
    for (let index = 0; index < this.#watch.length; index++) {
      const variable = this.#watch[index]!;
      const state = view.read(variable);
      if (state === this.#states[index]) continue;
      this.#states[index] = state;
      const { time, countdown } = view;
      this.#add(-1 - variable, { time, countdown, statement: null, kind: 'change', variables: [[variable, state]] });
    }
  };

  /**
   * Gives the events in order. If there are too many, it keeps those soon after the failure and those that end the run.
   */
  trace(): TraceEvent[] {
    const lasts = [...this.#sources.values()].flatMap(({ last }) => last ?? []);
    const all = [...this.#trace, ...lasts].sort((a, b) => a.time - b.time);
    return all.length > this.#maxEvents ? all.toSpliced(this.#maxEvents / 3, all.length - this.#maxEvents) : all;
  }

  #add(key: number, traced: TraceEvent): void {
    const count = (this.#sources.get(key)?.count ?? 0) + 1;
    const isKept = count <= ALWAYS_KEPT || (count & (count - 1)) === 0;
    if (isKept) this.#trace.push(traced);
    this.#sources.set(key, { count, last: isKept ? undefined : traced });
  }

  #identify(values: readonly NamedValue[]): TraceEvent['variables'] {
    return values.slice(0, MAX_VARIABLES).flatMap(({ name, value }) => {
      const variable = this.#names.ids.get(name);
      return variable === undefined ? [] : [[variable, value + 0] as const];
    });
  }

  #read(statement: number): TraceEvent['variables'] {
    const info = this.#statements[statement]!;
    if (!variablesRead.has(info)) variablesRead.set(info, variablesIn(info.condition).slice(0, MAX_VARIABLES));
    return variablesRead.get(info)!.map((id) => [id, (this.view?.read(id) ?? this.#names.variables[id]!.initial) + 0]);
  }
}

/** Reduces a run's outcome to the plain JSON that a campaign needs. */
export function resultOf(outcome: Outcome, isReplay = false): TrialResult {
  const { verdict, passed, time, countdown, reason, location, statement, tags, scrub, whyNot } = outcome;
  const { reached, tripped } = outcome.coverage;
  const own: TrialEnding = {
    verdict,
    time,
    countdown,
    statement,
    tags,
    reason: whyNot && (whyNot.cause !== 'verdict' || reason === null) ? whyNot.message : reason,
    location: isUntested(whyNot) ? whyNot.at : (location ?? whyNot?.at ?? null),
    wentOn: false,
  };
  // Only shrinking can tell whether an `ACCEPT` really covers a violation, so each one goes to the campaign as a
  // failure.
  const accepted = isReplay
    ? []
    : outcome.accepted.map(({ risk: _, ...violation }) => ({ ...violation, wentOn: true }));
  const [ending = own, ...others] = passed ? accepted : [own, ...accepted];
  return {
    ...ending,
    passed: passed && accepted.length === 0,
    others,
    end: outcome.aftermath?.from ?? time,
    endJudged: outcome.endJudged,
    finalChecks: outcome.finalChecks,
    missed: outcome.missed,
    ...UNOBSERVED,
    stopped: false,
    scrub: scrub && { time: scrub.time, statement: scrub.statement, reason: scrub.reason },
    margins: outcome.margins.flatMap(({ statement, least, slack }): TrialResult['margins'] => {
      const margin = least && Number.isFinite(least.margin) ? least.margin + 0 : null;
      const distance = slack === undefined ? margin : slack + Math.max(0, margin ?? 0);
      return distance === null ? [] : [[statement, distance, margin]];
    }),
    closest: outcome.margins,
    coverage: reached
      .map((count, id) => (tripped[id] ? 2 : outcome.undecided.includes(id) ? 3 : Math.min(count, 1)))
      .join(''),
    proven: outcome.proven,
    warnings: outcome.warnings,
  };
}

/** The result of a run that could not start, or that ran out of wall time. */
export function stoppedResult(reason: string): TrialResult {
  return {
    verdict: 'error',
    passed: false,
    time: 0,
    countdown: null,
    reason,
    location: null,
    statement: null,
    tags: [],
    scrub: null,
    margins: [],
    closest: [],
    coverage: '',
    proven: [],
    warnings: [],
    ...UNOBSERVED,
    stopped: true,
    wentOn: false,
    others: [],
    end: 0,
    endJudged: false,
    finalChecks: [],
    missed: [],
  };
}
