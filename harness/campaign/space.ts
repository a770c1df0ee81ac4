// Describes the failure space of a campaign, which is every scenario that its `MAY FAIL` and `MAY VARY` allow.
import type { PlantNames, Variable, VariableId } from '../model/check/variable.ts';
import type { CampaignHeader, FailureMode, Range } from '../goal/check/header.ts';
import { toCycles, toSeconds, type Timebase } from '../core/time.ts';
import { isStandIn, stepOf, variableOrStandIn } from '../goal/check/stand-ins.ts';
import type { ScheduledFailure, ScheduledSlip, Setting } from '../executive/controls.ts';
import type { Fault, Scenario } from './trial.ts';

export const FAULT_FREE: Scenario = { faults: [], values: [] };

/** More digits than these would only clutter a finding. */
const DIGITS = 9;

/** The noise seeds that a campaign draws from. They are few enough to be easy to read in a replay. */
export const NOISE_SEEDS = { min: 2, max: 999_999 };

export function clamp(value: number, { low, high }: Range): number {
  return Math.min(high, Math.max(low, value)) + 0;
}

/** Gives the ranges of the header's modes, and fits scenarios into them. */
export class FailureSpace {
  readonly header: CampaignHeader;
  readonly names: PlantNames;
  readonly timebase: Timebase;
  /** The length of a cycle, in seconds. */
  readonly cycle: number;
  /** The time at which the fault-free run ends. */
  readonly horizon: number;
  /** The indices of the modes. */
  readonly modes: readonly number[];
  /** The largest number of failures that one run can have. */
  readonly maxFaults: number;

  constructor(header: CampaignHeader, names: PlantNames, timebase: Timebase, horizon: number) {
    this.header = header;
    this.names = names;
    this.timebase = timebase;
    this.cycle = toSeconds(1, timebase);
    this.horizon = horizon;
    this.modes = header.modes.map((_, index) => index);
    this.maxFaults = Math.min(header.tolerate, new Set(header.modes.map(({ variable }) => variable)).size);
  }

  mode(mode: number): FailureMode {
    return this.header.modes[mode]!;
  }

  variable(mode: number): Variable {
    return this.variableOf(this.mode(mode).variable);
  }

  /** Gives a variable of the plant, or the stand-in of an operator step or of its time. */
  variableOf(id: VariableId): Variable {
    return variableOrStandIn(this.names, this.header.operator, id);
  }

  amounts(mode: number): Range {
    return this.mode(mode).amount ?? { low: 0, high: 0 };
  }

  /** The onsets that are worth trying in a run that lasts until `end`. */
  onsets(mode: number, end = this.horizon): Range {
    const { low, high } = this.mode(mode).onset ?? { low: 0, high: Infinity };
    return { low, high: Math.max(low, Math.min(high, end)) };
  }

  /** The value of each `MAY VARY` that is nearest to the initial one. */
  get nominal(): number[] {
    return this.header.dispersions.map(({ variable, range }) => clamp(this.variableOf(variable).initial, range));
  }

  /** Rounds a time to the cycle in which the executive would act on it. */
  onCycle(seconds: number): number {
    return toSeconds(toCycles(seconds, this.timebase), this.timebase);
  }

  /** The faults that began in a run that ended at `end`. */
  begun({ faults }: Scenario, end: number): Fault[] {
    return faults.filter(({ onset }) => this.onCycle(onset) <= end);
  }

  /**
   * Gives the nearest scenario that the header allows. If two faults share a variable, or there are too many, the last
   * ones are kept.
   */
  fit({ faults, values }: Scenario): Scenario {
    const byVariable = new Map<number, Fault>();
    for (const fault of faults.toReversed()) {
      const { variable } = this.mode(fault.mode);
      if (byVariable.size < this.maxFaults && !byVariable.has(variable)) byVariable.set(variable, this.fitFault(fault));
    }
    return {
      faults: [...byVariable.values()].sort((a, b) => a.onset - b.onset || a.mode - b.mode),
      values: values.map((value, index) => {
        const range = this.header.dispersions[index]?.range;
        return range ? clamp(roundDigits(value, range), range) : value;
      }),
    };
  }

  /** Gives the nearest fault that its mode allows. */
  fitFault({ mode, amount, onset, duration }: Fault): Fault {
    const durations = this.mode(mode).duration;
    const whole = (seconds: number) => toSeconds(Math.round(seconds / this.cycle), this.timebase);
    return {
      mode,
      amount: clamp(
        this.variable(mode).type === 'D' ? Math.round(amount) : roundDigits(amount, this.amounts(mode)),
        this.amounts(mode),
      ),
      onset: clamp(whole(onset), this.onsets(mode, Infinity)),
      duration: durations ? clamp(whole(duration ?? durations.high), durations) : null,
    };
  }
}

/** Rounds to `DIGITS` digits. Whole numbers and the ends of the range stay exact. */
function roundDigits(value: number, { low, high }: Range): number {
  return Number.isInteger(value) || value <= low || value >= high ? value : Number(value.toPrecision(DIGITS));
}

/** Converts a scenario to the options of a simulation. */
export function injectionsOf(
  { modes, dispersions, operator }: CampaignHeader,
  { faults, values }: Scenario,
): {
  failures: ScheduledFailure[];
  slips: ScheduledSlip[];
  values: Setting[];
  operatorTimes: Map<string, number>;
  noiseSeed: number | undefined;
} {
  const settings = values
    .slice(0, dispersions.length)
    .map((value, index) => ({ variable: dispersions[index]!.variable, value }));
  return {
    failures: faults.flatMap(({ mode, amount, onset, duration }) => {
      const { variable, failure, period, slip, at } = modes[mode]!;
      return slip ? [] : { variable, failure, amount, period, onset, duration: duration ?? undefined, at };
    }),
    slips: faults.flatMap(({ mode, amount: value, onset }) => {
      const { variable, slip, amount } = modes[mode]!;
      const entry = amount && { value, unit: undefined };
      return slip ? { step: stepOf(operator, variable).name, slip: { ...slip, entry }, onset } : [];
    }),
    values: settings.filter(({ variable }) => !isStandIn(variable)),
    // A replay leaves out a time that is the usual one, so the run does too.
    operatorTimes: new Map(
      settings.flatMap(({ variable, value }) => {
        const step = isStandIn(variable) && stepOf(operator, variable);
        return step && value !== step.varied?.usual ? [[step.name, value]] : [];
      }),
    ),
    noiseSeed: values[dispersions.length],
  };
}
