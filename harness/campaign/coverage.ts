// Counts what a campaign's runs and cells reached, and reports it.
import { failureNeverBegan } from '../core/diagnostics/run.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import { placeKey } from '../core/location.ts';
import { memoize, remember } from '../core/remember.ts';
import type { Code } from '../goal/bytecode/instruction.ts';
import { contingenciesIn } from '../goal/bytecode/statement-table.ts';
import { CHECKS, type StatementId, type StatementInfo } from '../executive/record.ts';
import { timesAsked } from './plan/survey.ts';
import { describeScenario, modeText } from './replay.ts';
import type { CampaignCoverage, Effect, ModeCoverage, StatementNote } from './result.ts';
import { Shown } from './shown.ts';
import type { FailureSpace } from './space.ts';
import { stretchesOf } from './stretches.ts';
import {
  compareCalls,
  compareVerdicts,
  countVerdict,
  inOrder,
  isWorse,
  newModeTally,
  newTally,
  type Tally,
  type WorstCase,
} from './tally.ts';
import type { Fault, Placement, Scenario, TrialResult } from './trial.ts';

const MAX_UNTRIED_PAIRS = 1000;

const signatureOf = ({ verdict, time, margins, coverage }: TrialResult) =>
  `${verdict} ${time} ${margins.join()} ${coverage}`;

const overlap = (one: Fault, other: Fault) =>
  one.onset <= other.onset + (other.duration ?? Infinity) && other.onset <= one.onset + (one.duration ?? Infinity);

export class Coverage {
  readonly tally: Tally;
  readonly #space: FailureSpace;
  readonly #statements: readonly StatementInfo[];
  readonly #faultFree: TrialResult;
  readonly #stretches: CampaignCoverage['stretches'];
  readonly #requirements: readonly { readonly id: string; readonly checks: readonly StatementInfo[] }[];
  readonly #shown: Shown;
  readonly #modePlaces: ReadonlySet<string>;
  readonly #differs = memoize((result: TrialResult) => signatureOf(result) !== signatureOf(this.#faultFree));

  /** `tally` has what an earlier sitting counted. */
  constructor(space: FailureSpace, code: Code, faultFree: TrialResult, tally = newTally()) {
    const { statements } = code;
    this.#shown = new Shown(space, code, faultFree);
    this.tally = tally;
    this.#space = space;
    this.#statements = statements;
    this.#faultFree = faultFree;
    this.#stretches = stretchesOf(faultFree);
    this.#modePlaces = new Set(space.header.modes.map(({ at }) => placeKey(at)));
    const checks = statements.filter(({ kind }) => CHECKS.includes(kind));
    this.#requirements = [...new Set(checks.flatMap(({ tags }) => tags))].sort().map((id) => ({
      id,
      checks: checks.filter(({ tags }) => tags.includes(id)),
    }));
  }

  /** The largest number of failures that began in one run. */
  get maxFaultsBegun(): number {
    return this.tally.maxFaultsBegun;
  }

  /** Whether some run had values of `MAY VARY`. */
  get hasVaried(): boolean {
    return this.tally.hasVaried;
  }

  /** The first `SCRUB` that ended a run in which no `ALWAYS` was in force and no `FINALLY` registered. */
  get unjudgedScrub(): StatementInfo | undefined {
    return this.#statements.find(({ id }) => this.tally.unjudgedScrubs.has(id));
  }

  /** The first check that a run went round, and then ended `go` with nothing to judge it. */
  get skippedCheck(): StatementInfo | undefined {
    return this.#statements.find(({ id }) => this.tally.skippedChecks.has(id));
  }

  /** Whether runs that varied only this dispersion were made, and all were just like the fault-free one. */
  changedNothing(dispersion: number): boolean {
    return this.tally.dispersions.get(dispersion) === 'same';
  }

  /** The checks and failures that the campaign states, and that no run reached. */
  get missed(): StatementInfo[] {
    return this.#faultFree.missed.filter((id) => this.tally.reached[id] !== 2).map((id) => this.#statements[id]!);
  }

  runsOf(mode: number): number {
    return this.tally.modes.get(mode)?.runs ?? 0;
  }

  hasPair(one: number, other: number): boolean {
    return this.tally.pairs.has(this.#pairKey(one, other));
  }

  /** Counts a run that is no cell of the plan. */
  take(scenario: Scenario, result: TrialResult): void {
    this.countRun(this.tally, scenario, result);
    this.countFailures(this.tally, scenario, result, result);
  }

  /** Counts a run, and notes what it showed. */
  countRun(tally: Tally, scenario: Scenario, result: TrialResult): void {
    const { verdict, coverage, scrub } = result;
    tally.runs++;
    countVerdict(tally.verdicts, verdict);
    if (scrub) {
      const runs = (tally.scrubs.get(scrub.statement)?.runs ?? 0) + 1;
      tally.scrubs.set(scrub.statement, { reason: scrub.reason, runs });
    }
    for (const { id: tag, checks } of this.#requirements) {
      const counts = remember(tally.requirements, tag, () => ({ checked: 0, tripped: 0 }));
      const made = checks.filter(({ id }) => coverage[id] === '1' || coverage[id] === '2');
      if (made.length > 0) counts.checked++;
      if (made.some(({ id, kind }) => kind === 'scrub' || (kind !== 'branch' && coverage[id] === '2')))
        counts.tripped++;
    }
    this.noteResult(tally, scenario, result);
  }

  /** Notes what a result reached, proved and came close to. It counts no run, so noting it twice changes nothing. */
  noteResult(tally: Tally, { faults, values }: Scenario, result: TrialResult): void {
    const { coverage, scrub } = result;
    tally.hasVaried ||= values.length > 0;
    for (let id = 0; id < coverage.length; id++)
      tally.reached[id] = Math.max(tally.reached[id] ?? 0, coverage[id] === '0' ? 0 : coverage[id] === '3' ? 1 : 2);
    if (scrub && result.passed && !result.endJudged) tally.unjudgedScrubs.add(scrub.statement);
    const skipped = this.#shown.skippedCheck(result);
    if (skipped) tally.skippedChecks.add(skipped.id);
    if (faults.length === 0 && values.length > 0) this.#noteDispersion(tally, values, result);
    for (const [id, , least] of result.margins) {
      const known = tally.margins.get(id);
      if (least === null || (known && least > known.least)) continue;
      if (known?.least !== least || isSimpler({ faults, values }, known.scenario))
        tally.margins.set(id, { least, scenario: { faults, values } });
    }
    for (const margin of result.closest) {
      const call = { margin, violated: coverage[margin.statement] === '2', scenario: { faults, values } };
      const known = tally.closest.get(margin.statement);
      const order = known ? compareCalls(call, known) : -1;
      if (order < 0 || (order === 0 && isSimpler(call.scenario, known!.scenario)))
        tally.closest.set(margin.statement, call);
    }
    if (result.passed) for (const id of result.proven) tally.proven.add(id);
    for (const warning of result.warnings) this.#keepWarning(tally, warning);
  }

  /** Counts what the failures of a run or a cell did. `result` may be that of another run that ends in the same way. */
  countFailures(tally: Tally, { faults }: Scenario, result: TrialResult, { departure, filedAt }: Placement): void {
    const { verdict, statement, location } = result;
    const begun = this.#shown.begun(faults, result);
    tally.maxFaultsBegun = Math.max(tally.maxFaultsBegun, begun.length);
    for (const fault of begun) {
      const seen = remember(tally.modes, fault.mode, newModeTally);
      const filed = filedAt[faults.indexOf(fault)] ?? fault.onset;
      // A lone slip is filed where it meets its step. One that came after the last asking has tried nothing.
      const asked = begun.length > 1 ? [] : this.#timesAsked(fault.mode);
      const met = asked.find((time) => time >= filed - this.#space.cycle / 2);
      if (asked.length > 0 && met === undefined && !departure && verdict === this.#faultFree.verdict) continue;
      const stretch = this.#stretchAt(met ?? asked.at(-1) ?? filed);
      seen.runs++;
      countVerdict(seen.verdicts, verdict);
      if (begun.length > 1) {
        if (compareVerdicts(verdict, seen.combined.get(stretch) ?? 'go') >= 0) seen.combined.set(stretch, verdict);
        for (const other of begun)
          if (other.mode > fault.mode && overlap(fault, other)) tally.pairs.add(this.#pairKey(fault.mode, other.mode));
        continue;
      }
      seen.changed ||= this.#differs(result);
      if (!departure) seen.undetected.add(stretch);
      const began = departure?.slipTime ?? this.#space.onCycle(fault.onset);
      const detectedAfter = departure ? Math.max(0, departure.time - began) : -1;
      const found = { verdict, statement, location, detectedBy: departure?.statement ?? null, detectedAfter };
      const worst = seen.alone.get(stretch);
      if (!worst || isWorse(found, worst)) seen.alone.set(stretch, found);
    }
  }

  #noteDispersion({ dispersions }: Tally, values: readonly number[], result: TrialResult): void {
    const { nominal } = this.#space;
    const [only, ...others] = [...values.keys()].filter((index) => values[index] !== nominal[index]);
    if (only !== undefined && others.length === 0 && dispersions.get(only) !== 'differs')
      dispersions.set(only, this.#differs(result) ? 'differs' : 'same');
  }

  #stretchAt(time: number): number {
    return this.#stretches.findLastIndex(({ from }) => from <= time);
  }

  /** When the fault-free run asks the step of a slip. */
  #timesAsked(mode: number): readonly number[] {
    const { slip, variable } = this.#space.mode(mode);
    return slip && this.#faultFree.survey ? timesAsked(this.#faultFree.survey, variable) : [];
  }

  report(): CampaignCoverage {
    const [{ tally }, space, statements] = [this, this.#space, this.#statements];
    // A statement of the sources counts as reached if any way of performing it was.
    const reached = new Set(statements.filter(({ id }) => tally.reached[id]).map(({ at }) => placeKey(at)));
    const faultFree = new Map(this.#faultFree.margins.map(([id, , margin]) => [id, margin]));
    return {
      modes: space.modes.map((mode) => this.#reportMode(mode)),
      pairs: space.maxFaults > 1 ? this.#reportPairs() : null,
      stretches: this.#stretches,
      scrubs: this.#reportScrubs(),
      unreached: this.#reportUnreached(reached),
      neverRun: [...new Map(statements.map(({ at }) => [placeKey(at), at])).values()].filter(
        (at) => !reached.has(placeKey(at)),
      ),
      requirements: this.#requirements.map(({ id }) => ({ id, checked: 0, tripped: 0, ...tally.requirements.get(id) })),
      proven: statements.filter(({ id }) => tally.proven.has(id)).map(({ at }) => at),
      warnings: [...tally.warnings.keys()].sort().map((key) => tally.warnings.get(key)!),
      margins: statements.flatMap(({ id, at, text }) => {
        const closest = tally.margins.get(id);
        if (!closest) return [];
        const least = Number(closest.least.toFixed(9)) + 0;
        const cause = describeScenario(space, closest.scenario).statements;
        return [{ at, text, least, faultFree: faultFree.get(id) ?? null, statements: cause }];
      }),
      closestCalls: statements.flatMap(({ id }) => {
        const call = tally.closest.get(id);
        if (!call) return [];
        const { margin, violated, scenario } = call;
        return [{ ...margin, violated, statements: describeScenario(space, scenario).statements }];
      }),
    };
  }

  #reportMode(mode: number): ModeCoverage {
    const { failure, slip, words = null, likelihood = null, at } = this.#space.mode(mode);
    const { runs, verdicts, changed, alone, undetected, combined } = this.tally.modes.get(mode) ?? newModeTally();
    const asked = this.#timesAsked(mode).map((time) => this.#stretchAt(time));
    const byStretch = <Value>(valueOf: (stretch: number) => Value | undefined) =>
      this.#stretches.map((_, stretch) => valueOf(stretch) ?? null);
    return {
      name: this.#space.variable(mode).name,
      console: this.#space.variable(mode).console ?? null,
      kind: slip?.kind ?? failure,
      text: modeText(this.#space, mode),
      words,
      likelihood,
      at,
      changedNothing: !changed && alone.size > 0,
      runs,
      verdicts: inOrder(verdicts),
      alone: byStretch((stretch) => alone.get(stretch)?.verdict),
      combined: byStretch((stretch) => combined.get(stretch)),
      effects: byStretch((stretch) => this.#effectOf(alone.get(stretch), undetected.has(stretch))),
      ...(asked.length > 0 && { unasked: [...this.#stretches.keys()].filter((stretch) => !asked.includes(stretch)) }),
    };
  }

  #effectOf(worst: WorstCase | undefined, latent: boolean): Effect | undefined {
    if (!worst) return undefined;
    const { verdict, statement, location, detectedBy, detectedAfter } = worst;
    const noteOf = (id: StatementId | null): StatementNote | null =>
      id === null ? null : { at: this.#statements[id]!.at, text: this.#statements[id]!.text };
    return {
      verdict,
      endedAt: noteOf(statement) ?? (location && { at: location, text: '' }),
      tags: statement === null ? [] : this.#statements[statement]!.tags,
      detectedBy: noteOf(detectedBy),
      detectedAfter: detectedBy === null ? null : Number(detectedAfter.toFixed(6)),
      latent,
    };
  }

  #reportScrubs(): CampaignCoverage['scrubs'] {
    const byLine = new Map<string, CampaignCoverage['scrubs'][number]>();
    for (const { id, at } of this.#statements) {
      const scrub = this.tally.scrubs.get(id);
      const before = byLine.get(`${at.file}:${at.line}`);
      if (scrub)
        byLine.set(`${at.file}:${at.line}`, { at, ...scrub, ...before, runs: (before?.runs ?? 0) + scrub.runs });
    }
    return [...byLine.values()].sort((a, b) => b.runs - a.runs);
  }

  /** The search may draw an onset that its run does not reach. The coverage of the modes accounts for those. */
  #keepWarning({ warnings }: Tally, warning: Diagnostic): void {
    const place = placeKey(warning);
    if (warning.code === failureNeverBegan.code && this.#modePlaces.has(place)) return;
    const key = `${warning.code} ${place}`;
    if (warning.message < (warnings.get(key)?.message ?? '\uffff')) warnings.set(key, warning);
  }

  #pairKey(one: number, other: number): number {
    return Math.min(one, other) * this.#space.modes.length + Math.max(one, other);
  }

  #reportPairs(): CampaignCoverage['pairs'] {
    const { modes } = this.#space.header;
    const untried: [number, number][] = [];
    let possible = 0;
    for (let one = 0; one < modes.length; one++) {
      for (let other = one + 1; other < modes.length; other++) {
        if (modes[one]!.variable === modes[other]!.variable) continue;
        possible++;
        if (untried.length < MAX_UNTRIED_PAIRS && !this.hasPair(one, other)) untried.push([one, other]);
      }
    }
    return { possible, tried: this.tally.pairs.size, untried };
  }

  #reportUnreached(reached: ReadonlySet<string>): CampaignCoverage['unreached'] {
    const statements = this.#statements;
    const firstOfAction = contingenciesIn(statements);
    const safing = safingStatements(statements);
    const notes = new Map<string, CampaignCoverage['unreached'][number]>();
    for (const { id, at, text, parent } of statements) {
      if (reached.has(placeKey(at))) continue;
      const owner = parent === null ? undefined : statements[parent]!;
      if (safing.has(id)) notes.set(placeKey(at), { kind: 'safing', at, text });
      else if (owner && owner.kind !== 'onScrub' && firstOfAction.get(owner.id) === id)
        notes.set(placeKey(owner.at), { kind: 'contingency', at: owner.at, text: owner.text });
    }
    return [...notes.values()];
  }
}

/** Finds the statements in the action of an `ON SCRUB`, and in the programs that such an action performs. */
export function safingStatements(statements: readonly StatementInfo[]): Set<number> {
  const found = new Set<number>();
  const programs = new Set<string>();
  for (let before = -1; found.size > before;) {
    before = found.size;
    for (const { id, kind, parent, routine, text } of statements) {
      const isInside = parent !== null && (found.has(parent) || statements[parent]!.kind === 'onScrub');
      if (!isInside && !programs.has(routine)) continue;
      found.add(id);
      if (kind === 'perform') programs.add(/\(([^)]*)\)/.exec(text)?.[1]?.trim().toUpperCase() ?? '');
    }
  }
  return found;
}

/** Of two scenarios that came as close, the one with less in it is shown, and then the one that comes first by its numbers. */
function isSimpler(one: Scenario, other: Scenario): boolean {
  const size = one.faults.length + one.values.length - other.faults.length - other.values.length;
  if (size !== 0) return size < 0;
  for (const [index, { mode, onset, amount, duration }] of one.faults.entries()) {
    const rival = other.faults[index];
    const order = rival
      ? mode - rival.mode || onset - rival.onset || amount - rival.amount || (duration ?? 0) - (rival.duration ?? 0)
      : 1;
    if (order !== 0) return order < 0;
  }
  return one.values.join() < other.values.join();
}
