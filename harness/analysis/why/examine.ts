// Takes one step of an explanation: it finds what gave one variable its value at one cycle.
import { FAILURES } from '../../core/failures.ts';
import type { Variable, VariableId } from '../../model/check/variable.ts';
import type { Location } from '../../core/location.ts';
import { toCycles, toSeconds, type Timebase } from '../../core/time.ts';
import type { RunEvent } from '../../executive/record.ts';
import { directionOf, excessOfInput, peakOf, type Excess } from './excess.ts';
import type { Change, PlantHistory } from './plant-history.ts';
import { SegmentReading, type Derivation } from './segment.ts';

/** Why did this variable have its value at the end of this cycle? */
export interface Question {
  readonly variable: VariableId;
  readonly cycle: number;
  /** It is the true value that is asked about. */
  readonly actual: boolean;
  /** It feeds an integral, which still remembers a failure that is over. */
  readonly remembered: boolean;
  readonly excess: Excess;
  /** It only bears on what came after the cause, so nothing but a failure of it is worth telling. */
  readonly isAside: boolean;
}

/** A value that has stood for longer is said to have stayed, not to have moved. */
export const STEADY_SECONDS = 1;

type EventOf<Kind extends RunEvent['kind']> = Extract<RunEvent, { kind: Kind }>;

/** Where a chain of causes ends. */
export type Origin =
  | { readonly kind: 'failure'; readonly began: EventOf<'failureBegan'>; readonly ended: RunEvent | undefined }
  | { readonly kind: 'command'; readonly event: RunEvent }
  /** The kind is `initial` if nothing ever set the variable, and `untraced` if the search's budget ran out here. */
  | { readonly kind: 'initial' | 'untraced' };

export interface Answer {
  readonly value: number;
  readonly trueValue: number;
  /** The cycle at which it took this value, and the value before; undefined if it has always had it. */
  readonly change: { readonly cycle: number; readonly from: number } | undefined;
  /** The model's statement that gave the value. */
  readonly at: Location | undefined;
  /** The length in seconds of a delay that had yet to run out. */
  readonly pending: number | undefined;
  /** Where an integral turned back, if the movement before that is the cause. */
  readonly peak?: Change;
  readonly origins: readonly Origin[];
  readonly further: readonly Question[];
}

/** The question's cycle must have been loaded into the history. */
export async function examine(
  question: Question,
  variable: Variable,
  past: PlantHistory,
  timebase: Timebase,
): Promise<Answer> {
  const { variable: id, cycle, actual } = question;
  const side = actual ? 'actual' : 'seen';
  const [now, before] = past.changes(id, cycle);
  const value = now?.[side] ?? variable.initial;
  const trueValue = now?.actual ?? value;
  const change = now && before && { cycle: now.cycle, from: before[side] };
  const since = now?.cycle ?? 0;
  const origins: Origin[] = [];
  const further: Question[] = [];
  const answer = (at?: Location, pending?: number): Answer => ({
    value,
    trueValue,
    change,
    at,
    pending,
    origins,
    further,
  });

  const events = past.events(id, cycle);
  const began = events.findLast((event) => event.kind === 'failureBegan');
  const ended = began && events.slice(events.indexOf(began)).find(({ kind }) => kind === 'failureEnded');
  const remembered = question.remembered || variable.integrated;
  if (began && (!actual || variable.integrated) && (!ended || remembered)) {
    origins.push({ kind: 'failure', began, ended });
    const { kind, period } = began.failure;
    if (!ended && period === undefined && !FAILURES[kind].followsTruth) return answer();
  }

  const command = events.findLast(({ kind }) => kind === 'command' || kind === 'pulseEnded');
  const commandHolds =
    command && (!variable.computed || variable.integrated || command.time >= toSeconds(since, timebase));
  if (commandHolds) origins.push({ kind: 'command', event: command });
  if (!variable.computed) {
    if (!command) origins.push({ kind: 'initial' });
    return answer();
  }

  const changes = past.changes(id, cycle);
  const isRecent = variable.type === 'D' || toSeconds(cycle - since, timebase) <= STEADY_SECONDS;
  const direction = directionOf(question.excess, changes, isRecent);
  const fmu = past.writersOf(id).find(({ isFmu }) => isFmu);
  if (fmu) {
    // Any input of an FMU may be the cause, and it may remember a failure as an integral does.
    for (const input of fmu.inputs)
      further.push({ ...question, variable: input, actual: false, remembered: true, excess: undefined });
    return answer(fmu.at);
  }

  const ask = (derivations: readonly Derivation[], at: number, isAside = question.isAside) => {
    for (const input of derivations.flatMap(({ by }) => by)) {
      const excess = excessOfInput(input, at, { direction, changes }, past);
      if (input !== id) further.push({ variable: input, cycle: at, actual: false, remembered, excess, isAside });
    }
  };
  /** What the segments did at an earlier cycle, when the variable still had the value `own`. */
  const earlier = async (at: number, own?: number) => {
    if (await past.load([id], at)) return derive(id, at, past, own);
    origins.push({ kind: 'untraced' });
    return [];
  };

  const present = derive(id, cycle, past);
  const main =
    present.find((each) => each.value === trueValue) ?? present.find(({ kind }) => kind !== 'skipped') ?? present[0];
  if (main?.kind === 'propagate') {
    const sent = cycle - toCycles(main.delay, timebase);
    if (sent < 0) return answer(main.at, main.delay);
    ask(await earlier(sent), sent);
    return answer(main.at);
  }
  const latches =
    main?.kind === 'skipped' || main?.by.includes(id) || past.writersOf(id).some(({ loop }) => loop !== undefined);
  if (main?.kind !== 'integrate' && latches && change) {
    // It holds a value that it took earlier, so the cause is in what its inputs were then.
    const then = (await earlier(since, before?.actual)).filter(({ kind }) => kind !== 'skipped');
    ask(then, since);
    if (main?.kind === 'skipped' && then[0]) return answer(then[0].at);
  }
  const peak = main?.kind === 'integrate' && direction ? peakOf(direction, past.turns(id, cycle)) : undefined;
  if (main && peak && Math.sign(main.rate ?? NaN) !== direction) {
    // Its present rate did not take it where it is.
    ask(await earlier(peak.cycle - 1), peak.cycle - 1);
    ask([main], cycle, true);
    return { ...answer(main.at), ...(peak !== now && { peak }) };
  }
  ask(main?.kind === 'skipped' || !main ? present : [main], cycle);
  // An integral that now stands still got where it is by the rate that it had before.
  if (main?.kind === 'integrate' && change && since < cycle) ask(await earlier(since - 1), since - 1);
  return answer(main?.at, main?.kind === 'relay' && main.value === 1 - trueValue ? main.delay : undefined);
}

function derive(variable: VariableId, cycle: number, past: PlantHistory, own?: number): Derivation[] {
  const valueOf = (input: VariableId) =>
    (input === variable ? own : undefined) ?? past.changes(input, cycle)[0]?.seen ?? NaN;
  return past.writersOf(variable).flatMap((writer) => {
    const reading = new SegmentReading(variable, valueOf);
    for (const feeder of past.feedersOf(writer)) reading.read(feeder);
    return reading.read(writer) ?? [];
  });
}
