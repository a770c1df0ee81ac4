// Tallies what a campaign's runs reached. Its memory depends on the program and the modes, never on the number of runs.
import { groupBy } from '../core/collections.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import { failureNeverBegan } from '../core/diagnostics/run.ts';
import { placeKey } from '../core/location.ts';
import { remember } from '../core/remember.ts';
import { CHECKS, type StatementInfo, type Verdict } from '../executive/record.ts';
import { modeText } from './replay.ts';
import type { CampaignCoverage, CutSets, Finding, VerdictCounts } from './result.ts';
import type { FailureSpace } from './space.ts';
import { stretchesOf } from './stretches.ts';
import type { Scenario, TrialResult } from './trial.ts';

const BEST_TO_WORST: readonly Verdict[] = ['go', 'scrub', 'timeout', 'nogo', 'error', 'hazard'];
const MAX_UNTRIED_PAIRS = 1000;

const signatureOf = ({ verdict, time, margins, coverage }: TrialResult) =>
  `${verdict} ${time} ${margins.join()} ${coverage}`;

/** The running tally, from which `report` makes the coverage of a campaign's result. */
export class Coverage {
  runs = 0;
  readonly verdicts: VerdictCounts = {};
  /** The largest number of failures that began in one run. */
  maxFaultsBegun = 0;
  /** Whether some run had values of `MAY VARY`. */
  hasVaried = false;
  /** A `SCRUB` that ended a run in which no `ALWAYS` was in force and no `FINALLY` registered. */
  unjudgedScrub: StatementInfo | undefined;
  readonly #space: FailureSpace;
  readonly #statements: readonly StatementInfo[];
  readonly #faultFree: TrialResult;
  readonly #stretches: CampaignCoverage['stretches'];
  readonly #modes;
  readonly #requirements;
  readonly #pairs = new Set<number>();
  readonly #scrubs = new Map<string, CampaignCoverage['scrubs'][number]>();
  readonly #margins = new Map<number, number>();
  readonly #unreached: Set<number>;
  readonly #proven = new Set<number>();
  readonly #warnings = new Map<string, Diagnostic>();
  readonly #missed: Set<number>;

  constructor(space: FailureSpace, statements: readonly StatementInfo[], faultFree: TrialResult) {
    this.#space = space;
    this.#statements = statements;
    this.#faultFree = faultFree;
    this.#stretches = stretchesOf(faultFree);
    this.#unreached = new Set(statements.map(({ id }) => id));
    this.#missed = new Set(faultFree.missed);
    const row = () => this.#stretches.map((): Verdict | null => null);
    this.#modes = space.modes.map(() => ({
      runs: 0,
      verdicts: {} as VerdictCounts,
      changed: false,
      alone: row(),
      combined: row(),
    }));
    this.#requirements = [...new Set(statements.flatMap(({ tags }) => tags))].sort().map((id) => ({
      id,
      checks: statements.filter(({ kind, tags }) => CHECKS.includes(kind) && tags.includes(id)),
      checked: 0,
      tripped: 0,
    }));
  }

  /** The checks and failures that the campaign states, and that no run reached. */
  get missed(): StatementInfo[] {
    return [...this.#missed].map((id) => this.#statements[id]!);
  }

  runsOf(mode: number): number {
    return this.#modes[mode]!.runs;
  }

  hasPair(one: number, other: number): boolean {
    return this.#pairs.has(this.#pairKey(one, other));
  }

  take(scenario: Scenario, result: TrialResult): void {
    const { verdict, coverage, scrub } = result;
    const tally = (counts: VerdictCounts) => (counts[verdict] = (counts[verdict] ?? 0) + 1);
    this.runs++;
    tally(this.verdicts);
    const begun = this.#space.begun(scenario, result.end);
    this.maxFaultsBegun = Math.max(this.maxFaultsBegun, begun.length);
    this.hasVaried ||= scenario.values.length > 0;
    if (scrub && result.passed && !result.endJudged) this.unjudgedScrub ??= this.#statements[scrub.statement];
    for (const id of this.#missed) if (coverage[id] === '1' || coverage[id] === '2') this.#missed.delete(id);
    for (const { mode, onset } of begun) {
      const seen = this.#modes[mode]!;
      seen.runs++;
      tally(seen.verdicts);
      if (begun.length === 1) seen.changed ||= signatureOf(result) !== signatureOf(this.#faultFree);
      const row = begun.length === 1 ? seen.alone : seen.combined;
      const column = this.#stretches.findLastIndex(({ from }) => from <= onset);
      if (BEST_TO_WORST.indexOf(verdict) >= BEST_TO_WORST.indexOf(row[column] ?? 'go')) row[column] = verdict;
      for (const other of begun) if (other.mode > mode) this.#pairs.add(this.#pairKey(mode, other.mode));
    }
    if (scrub) {
      const { at } = this.#statements[scrub.statement]!;
      const line = `${at.file}:${at.line}`;
      const before = this.#scrubs.get(line) ?? { at, reason: scrub.reason, runs: 0 };
      this.#scrubs.set(line, { ...before, runs: before.runs + 1 });
    }
    for (const id of this.#unreached) if (coverage[id] !== '0') this.#unreached.delete(id);
    for (const [id, , margin] of result.margins)
      if (margin !== null) this.#margins.set(id, Math.min(margin, this.#margins.get(id) ?? Infinity));
    if (result.passed) for (const id of result.proven) this.#proven.add(id);
    for (const warning of result.warnings) this.#keepWarning(warning);
    for (const requirement of this.#requirements) {
      const reached = requirement.checks.filter(({ id }) => coverage[id] === '1' || coverage[id] === '2');
      if (reached.length > 0) requirement.checked++;
      if (reached.some(({ id, kind }) => kind === 'scrub' || (kind !== 'branch' && coverage[id] === '2')))
        requirement.tripped++;
    }
  }

  report(): CampaignCoverage {
    const space = this.#space;
    // A statement is compiled once for each way of performing its program. It counts as reached if any copy was.
    const reached = new Set(
      this.#statements.filter(({ id }) => !this.#unreached.has(id)).map(({ at }) => placeKey(at)),
    );
    const faultFree = new Map(this.#faultFree.margins.map(([id, , margin]) => [id, margin]));
    return {
      modes: this.#modes.map(({ changed, ...seen }, mode) => ({
        name: space.variable(mode).name,
        kind: space.mode(mode).failure,
        text: modeText(space, mode),
        words: space.mode(mode).words ?? null,
        likelihood: space.mode(mode).likelihood ?? null,
        at: space.mode(mode).at,
        changedNothing: !changed && seen.alone.some(Boolean),
        ...seen,
      })),
      pairs: space.maxFaults > 1 ? this.#reportPairs() : null,
      stretches: this.#stretches,
      scrubs: [...this.#scrubs.values()].sort((a, b) => b.runs - a.runs),
      unreached: this.#reportUnreached(reached),
      neverRun: [...new Map(this.#statements.map(({ at }) => [placeKey(at), at])).values()].filter(
        (at) => !reached.has(placeKey(at)),
      ),
      requirements: this.#requirements.map(({ id, checked, tripped }) => ({ id, checked, tripped })),
      proven: this.#statements.filter(({ id }) => this.#proven.has(id)).map(({ at }) => at),
      warnings: [...this.#warnings.values()],
      margins: this.#statements.flatMap(({ id, at, text }) => {
        const least = this.#margins.get(id);
        return least === undefined
          ? []
          : [{ at, text, least: Number(least.toFixed(9)) + 0, faultFree: faultFree.get(id) ?? null }];
      }),
    };
  }

  /**
   * Drops the warning that a `MAY FAIL` never began. The search may draw an onset after its run's end, and the coverage
   * of the modes already accounts for that.
   */
  #keepWarning(warning: Diagnostic): void {
    const place = placeKey(warning);
    if (warning.code === failureNeverBegan.code && this.#space.header.modes.some(({ at }) => placeKey(at) === place))
      return;
    remember(this.#warnings, `${warning.code} ${place}`, () => warning);
  }

  #pairKey(one: number, other: number): number {
    return Math.min(one, other) * this.#modes.length + Math.max(one, other);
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
    return { possible, tried: this.#pairs.size, untried };
  }

  #reportUnreached(reached: ReadonlySet<string>): CampaignCoverage['unreached'] {
    const statements = this.#statements;
    const firstOfAction = new Map(statements.toReversed().map(({ parent, id }) => [parent, id]));
    const safing = safingStatements(statements);
    const notes = new Map<string, CampaignCoverage['unreached'][number]>();
    for (const { id, at, text, parent } of statements) {
      if (reached.has(placeKey(at))) continue;
      const owner = parent === null ? undefined : statements[parent]!;
      if (safing.has(id)) notes.set(placeKey(at), { kind: 'safing', at, text });
      else if ((owner?.kind === 'verify' || owner?.kind === 'whenever') && firstOfAction.get(parent) === id)
        notes.set(placeKey(owner.at), { kind: 'contingency', at: owner.at, text: owner.text });
    }
    return [...notes.values()];
  }
}

/** Finds the statements in the action of an `ON SCRUB`, and in the programs that such an action performs. */
function safingStatements(statements: readonly StatementInfo[]): Set<number> {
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

/**
 * Groups the minimal findings by the line where they end, and drops each set of variables that contains a smaller one.
 */
export function cutSetsOf(findings: readonly Finding[], statements: readonly StatementInfo[]): CutSets[] {
  const byLine = groupBy(
    findings.filter(({ minimal, faults }) => minimal && faults.length > 0),
    ({ verdict, location }) => `${verdict} ${location.file}:${location.line}`,
  );
  return Array.from(byLine.values(), (same) => {
    const { verdict, location: at, tags, reason } = same[0]!;
    const all = same.map(({ faults }) => faults.map(({ name }) => name).sort());
    const holds = (set: string[], part: string[]) =>
      part.length < set.length && part.every((name) => set.includes(name));
    const sets = all.filter((set) => !all.some((part) => holds(set, part)));
    sets.sort((a, b) => a.length - b.length || (a.join() < b.join() ? -1 : 1));
    const text = statements.find((statement) => placeKey(statement.at) === placeKey(at))?.text ?? reason;
    return { verdict, at, text, tags, sets };
  });
}
