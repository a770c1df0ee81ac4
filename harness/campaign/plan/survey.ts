// Finds the moments of a run, which are the times at which the procedure commands, reads or decides, and at which an
// `ALWAYS` comes closest. A statement that repeats gives its first and its last.
import { memoize, remember } from '../../core/remember.ts';
import type { Code } from '../../goal/bytecode/instruction.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Outcome, RunEvent, StatementId, TaskId } from '../../executive/record.ts';
import type { OperatorStep } from '../../goal/check/header.ts';
import { idOfStep } from '../../goal/check/stand-ins.ts';
import { variablesIn } from '../walk.ts';

/** Of a statement that reads more often than this, evenly spaced readings are kept. */
const MAX_READINGS = 128;
/** Of the values that are read from one variable, the first few and the last are kept. */
const MAX_VALUES = 4;

/** All times are in seconds, and ascend. */
export interface Survey {
  readonly moments: readonly number[];
  /** The moments at which it commands. */
  readonly commands: readonly number[];
  /** For each statement that reads the plant: what it reads, and when it starts and ends. An operator step also reads its own stand-in when it is asked. */
  readonly readings: readonly { readonly variables: readonly VariableId[]; readonly times: readonly number[] }[];
  /** For each statement that commands: what it sets, and when it first and last does. Those of the fault-free run count too. */
  readonly settings: readonly { readonly variables: readonly VariableId[]; readonly times: readonly number[] }[];
  /** For each variable that is read, a few of the values that it had, in their order. */
  readonly values: readonly (readonly [variable: VariableId, values: readonly number[]])[];
  /** The stand-ins of the steps that are asked more than once in one cycle. */
  readonly askedAtOnce: readonly VariableId[];
}

/** Gives the times at which the step with this stand-in is asked. */
export function timesAsked({ readings }: Survey, step: VariableId): readonly number[] {
  return readings.find(({ variables }) => variables.includes(step))?.times ?? [];
}

const variablesRead = memoize(({ instructions }: Code) => {
  const read = instructions.map((step) => [step.statement, step.kind === 'print' ? [] : variablesIn(step)] as const);
  return new Map(read.filter(([, variables]) => variables.length > 0));
});

const variablesSet = memoize(({ instructions }: Code) => {
  const commands = instructions.filter((step) => step.kind === 'command');
  return new Map(commands.map(({ statement, sets }) => [statement, sets.map(({ variable }) => variable)]));
});

/** Keeps the first and the last of some times, and evenly spaced ones between. */
class Times {
  #kept: number[] = [];
  #stride = 1;
  #count = 0;
  #last = -1;
  /** Whether it was given some time twice. */
  hasRepeat = false;

  get all(): number[] {
    return [...new Set([...this.#kept, this.#last])];
  }

  add(time: number): void {
    this.hasRepeat ||= time === this.#last;
    if (time === this.#last) return;
    this.#last = time;
    if (this.#count++ % this.#stride === 0) this.#kept.push(time);
    if (this.#kept.length <= MAX_READINGS) return;
    this.#kept = this.#kept.filter((_, index) => index % 2 === 0);
    this.#stride *= 2;
  }
}

export class Surveyor {
  /** It is set once the simulation has started, if the survey is to have values. */
  view: { read(variable: VariableId): number } | undefined;
  readonly #code: Code;
  /** A site is something that a statement does, when reached by one chain of `PERFORM`s. */
  readonly #sites = new Map<string, { statement: StatementId; first: number; last: number; isCommand: boolean }>();
  readonly #values = new Map<VariableId, number[]>();
  readonly #chains = new Map<TaskId, string[]>([[0, ['']]]);
  readonly #readings = new Map<StatementId, Times>();
  readonly #steps: readonly OperatorStep[];
  readonly #asked = new Map<string, Times>();
  #windDown: number | undefined;

  constructor(code: Code, steps: readonly OperatorStep[]) {
    this.#code = code;
    this.#steps = steps;
  }

  get sites(): ReadonlySet<string> {
    return new Set(this.#sites.keys());
  }

  onEvent(event: RunEvent): void {
    const { kind, task, statement, time } = event;
    const chain = (task !== null && this.#chains.get(task)) || [''];
    if (kind === 'taskStarted') {
      const parent = event.parent === null ? '' : (this.#chains.get(event.parent)?.at(-1) ?? '');
      this.#chains.set(task!, [`${parent} ${statement}`]);
    } else if (kind === 'taskEnded' && task !== 0) this.#chains.delete(task!);
    else if (kind === 'safing' || kind === 'finally') this.#chains.set(0, [`${statement}`]);
    else if (kind === 'statementStarted') chain.push(`${chain.at(-1)} ${statement}`);
    else if (kind === 'windDown') this.#windDown = time;
    else if (kind === 'asked') remember(this.#asked, event.prompt.step, () => new Times()).add(time);

    if (statement === null || !MOMENTOUS.has(kind)) return;
    const site = `${kind} ${chain.at(-1)} ${statement}`;
    remember(this.#sites, site, () => ({ statement, first: time, last: time, isCommand: kind === 'command' })).last =
      time;
    if (variablesRead(this.#code).has(statement)) remember(this.#readings, statement, () => new Times()).add(time);
    for (const variable of variablesRead(this.#code).get(statement) ?? []) this.#noteValue(variable);
    if (kind === 'statementEnded' && chain.length > 1) chain.pop();
  }

  /** Given the sites of the fault-free run and the onset of a failure, it gives only what that failure brought about. */
  finish(outcome: Outcome, faultFree: ReadonlySet<string> = new Set(), onset = 0): Survey {
    const end = outcome.aftermath?.from ?? outcome.time;
    const within = (times: readonly number[]) =>
      [...new Set(times)].filter((time) => time >= onset && time <= end).sort((a, b) => a - b);
    const own = [...this.#sites].filter(([site]) => !faultFree.has(site)).map(([, times]) => times);
    const timesOf = (sites: typeof own) => sites.flatMap(({ first, last }) => [first, last]);
    const closest = outcome.margins.flatMap(({ least }) => (least && Number.isFinite(least.margin) ? least.time : []));
    const armed = outcome.margins.map(({ statement }) => statement);
    const timesRead = new Map(Array.from(this.#readings, ([statement, times]) => [statement, times.all]));
    // A reading that a `FINALLY` needs, and that a scrub has skipped, is made in the wind-down with no event.
    for (const statement of variablesRead(this.#code).keys())
      if (this.#windDown !== undefined && outcome.coverage.reached[statement] && !timesRead.has(statement))
        timesRead.set(statement, [this.#windDown]);
    const readings = Array.from(timesRead, ([statement, times]) => ({
      variables: variablesRead(this.#code).get(statement)!,
      times: within(times),
      isArmed: armed.includes(statement),
    }));
    for (const [step, { all }] of this.#asked)
      readings.push({ variables: [idOfStep(this.#steps, step)!], times: within(all), isArmed: false });
    return {
      moments: within([onset, ...timesOf(own), ...closest, end]),
      commands: within(timesOf(own.filter(({ isCommand }) => isCommand))),
      readings: readings
        .filter(({ times, isArmed }) => times.length > 0 || isArmed)
        .map(({ variables, times }) => ({ variables, times })),
      settings: [...this.#sites.values()].flatMap(({ statement, first, last, isCommand }) => {
        const variables = isCommand && variablesSet(this.#code).get(statement);
        return variables ? { variables, times: within([first, last]) } : [];
      }),
      values: [...this.#values],
      askedAtOnce: [...this.#asked].flatMap(([step, { hasRepeat }]) => (hasRepeat ? idOfStep(this.#steps, step)! : [])),
    };
  }

  #noteValue(variable: VariableId): void {
    if (!this.view) return;
    const [value, known] = [this.view.read(variable) + 0, remember(this.#values, variable, () => [])];
    if (!known.includes(value)) known[Math.min(known.length, MAX_VALUES - 1)] = value;
  }
}

const MOMENTOUS: ReadonlySet<RunEvent['kind']> = new Set([
  'statementStarted',
  'statementEnded',
  'command',
  'pulseEnded',
  'monitorTripped',
  'monitorReleased',
]);
