// Describes all that decides how a run goes on, so that a campaign can tell when two runs have come to the same state.
import { remember } from '../../core/remember.ts';
import type { StatementId } from '../record.ts';
import { keepSlack } from '../turns/always.ts';
import { statementOf } from '../turns/monitors.ts';
import type { Run } from './run.ts';
import type { Activation, Monitor, Origin, RunState, Task } from './state.ts';

/** Writes the parts of the state as plain data, without the ids that only tell in which order things were made. */
class Writer {
  readonly #activations = new Map<Activation, number>();

  activation(activation: Activation): unknown {
    const number = remember(this.#activations, activation, () => this.#activations.size);
    return [number, activation.routine, activation.locals];
  }

  origin(origin: Origin | null): unknown {
    return origin && [origin.address, this.activation(origin.activation), origin.chain];
  }

  task({ frames, origin, owner, wait, closing }: Task): unknown {
    const places = frames.map(({ address, activation, isProgram }) => [
      address,
      this.activation(activation),
      isProgram,
    ]);
    return [places, this.origin(origin), owner, wait && [wait.seen, wait.due, wait.window, wait.asking], closing];
  }

  monitor({ origin, ofTest, span, seen, due, released }: Monitor): unknown {
    return [this.origin(origin), ofTest, span, seen, due, released];
  }
}

type Part = (state: RunState, write: Writer, cycle: number) => unknown;

const whether = (counts: readonly number[]) => counts.reduce((text, count) => text + (count > 0 ? '1' : '0'), '');

/**
 * Each field of the state is either written or, with null, left out. Those that are left out are the same in every run
 * between two cycles, or only record what has happened and cannot change a campaign run's verdict, path or margins.
 */
const PARTS: Readonly<Record<keyof RunState, Part | null>> = {
  stage: ({ stage }) => stage,
  main: ({ main }, write) => write.task(main),
  tasks: ({ tasks }, write) => tasks.map((task) => write.task(task)),
  monitors: ({ monitors }, write) => monitors.map((monitor) => write.monitor(monitor)),
  invariants: ({ invariants }, write) => invariants.map((monitor) => write.monitor(monitor)),
  round: ({ round }) => round,
  safing: ({ safing }, write) => safing.map((origin) => write.origin(origin)),
  finals: ({ finals }, write) => finals.map((origin) => write.origin(origin)),
  finalsAhead: ({ finalsAhead }, write) => finalsAhead.map((origin) => write.origin(origin)),
  scheduled: ({ scheduled }, write) =>
    scheduled.map(({ moment, cycle, origin }) => [moment, cycle, write.origin(origin)]),
  stopping: ({ stopping }, write) => write.origin(stopping),
  failures: ({ failures }) =>
    Array.from(failures, ([id, { record, ends, intermittent }]) => {
      const phase = intermittent && [intermittent.half, intermittent.since % (2 * intermittent.half)];
      return [id, record.kind, record.amount, record.scheduled, ends, phase];
    }),
  // When a slip came into force matters only until it has, or beside another slip of the same step.
  slips: ({ slips }, _, cycle) =>
    slips.map(({ step, slip, from, made }) => {
      const isAlone = slips.filter((other) => other.step === step).length === 1;
      return [step, slip, isAlone ? Math.max(from, cycle) : from, made !== null];
    }),
  operator: ({ operator }) => operator,
  operatorTimes: ({ operatorTimes }) => [...(operatorTimes ?? [])],
  everFailed: ({ everFailed }) => [...everFailed],
  pending: ({ pending }) => pending.map(({ request, cycle, statement }) => [request, cycle, statement]),
  pulses: ({ pulses }) => [...pulses],
  queued: ({ queued }) => queued,
  reached: ({ reached }) => whether(reached),
  tripped: ({ tripped }) => whether(tripped),
  decided: ({ decided }) => decided.size,
  endJudged: ({ endJudged }) => endJudged,
  // They matter only to a run that ends `go`.
  finalChecks: ({ finalChecks, scrub }) => (scrub ? [] : finalChecks),
  accepted: ({ accepted }) => accepted,
  scrub: ({ scrub }) => scrub?.record,

  // `fingerprintOf` writes these two together with the margins of the `ALWAYS` statements that are still armed.
  margins: null,
  slack: null,

  code: null,
  phase: null,
  prologue: null,
  liveTasks: null,
  liveMonitors: null,
  running: null,
  statementsThisCycle: null,
  announced: null,
  aftermath: null,
  aftermathRecord: null,
  heldEvents: null,
  ending: null,
  interrupts: null,
  exchange: null,
  lastCommand: null,

  lastTask: null,
  injected: null,
  log: null,
  logged: null,
  reachedAt: null,
  trippedAt: null,
  reachedDuring: null,
  proven: null,
  answered: null,
  confirmed: null,
  heldUntilReleased: null,
  ineffective: null,
  cutOff: null,
  undecided: null,
  checked: null,
};

/** These tell how the run came here, and matter from now on only if a check fails, or for a statement that is to come. */
const PAST: readonly (keyof RunState)[] = ['everFailed', 'reached', 'tripped', 'decided', 'scrub'];

const ALL_PARTS = Object.values(PARTS);
const PRESENT_PARTS = ALL_PARTS.filter((part) => !PAST.some((name) => PARTS[name] === part));

/**
 * The run must stand between two cycles, before its aftermath, and have no controllers. Given the statements that are
 * `toCome`, it leaves out what the run has done at all others.
 */
export function fingerprintOf(run: Run, toCome?: readonly StatementId[]): string {
  const { state } = run;
  const margins = new Map(Array.from(state.margins, ([statement, least]) => [statement, least?.margin ?? Infinity]));
  const slack = new Map(state.slack);
  for (const invariant of state.invariants) {
    const [statement, own] = [statementOf(invariant), run.watches.extreme(invariant.watch)?.margin ?? NaN];
    margins.set(statement, Math.min(margins.get(statement) ?? Infinity, Number.isFinite(own) ? own : Infinity));
    keepSlack(run, slack, invariant);
  }
  const writer = new Writer();
  const parts = (toCome ? PRESENT_PARTS : ALL_PARTS).map((part) => part?.(state, writer, run.plant.cycle));
  if (toCome) {
    const { reached, tripped, decided, scrub } = state;
    const done = toCome.map(
      (id) => Number(reached[id]! > 0) + 2 * Number(tripped[id]! > 0) + 4 * Number(decided.has(id)),
    );
    parts.push(done.join(''), scrub !== null);
  }
  return JSON.stringify([parts, [...margins], Array.from(slack, ([statement, { left }]) => [statement, left])]);
}
