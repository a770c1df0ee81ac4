// Keeps a campaign from passing when it has not shown what its header claims.
import type { Diagnostic } from '../core/diagnostic.ts';
import * as problem from '../core/diagnostics/campaigns.ts';
import { impossibleSlip } from '../core/diagnostics/procedures/operator.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import type { VariableId } from '../model/check/variable.ts';
import type { Coverage } from './coverage.ts';
import { modeText } from './replay.ts';
import type { Influence } from './search/influence.ts';
import type { FailureSpace } from './space.ts';
import type { TrialResult } from './trial.ts';

/** Gives an error for each thing that a campaign's header claims, and that its runs did not try. */
export function unmetClaims(program: CheckedProgram, space: FailureSpace, coverage: Coverage): Diagnostic[] {
  const { tolerate, tolerateAt, dispersions } = space.header;
  const { maxFaultsBegun, unjudgedScrub, hasVaried, missed } = coverage;
  const untried = space.modes.filter((mode) => coverage.runsOf(mode) === 0);
  // A mode that begins after the run's end is reported first, because more runs would not help it.
  const first = untried.find((mode) => space.onsets(mode).low > space.horizon) ?? untried[0];
  const errors: Diagnostic[] = [];
  if (first !== undefined) {
    const endsAt = space.onsets(first).low > space.horizon ? space.horizon : undefined;
    errors.push(
      problem.modesNotTried(space.mode(first).at, untried.length, modeText(space, first), endsAt, runsNeeded(space)),
    );
  }
  if (space.modes.length > 0 && tolerate > 1 && maxFaultsBegun < tolerate)
    errors.push(problem.faultsNotTried(tolerateAt, tolerate, maxFaultsBegun, space.maxFaults, runsNeeded(space)));
  const variesAt = dispersions[0]?.at ?? space.header.variesNoiseAt;
  if (variesAt && !hasVaried) errors.push(problem.neverVaried(variesAt));
  if (program.header.expected.includes('go') && !coverage.tally.verdicts.go)
    errors.push(problem.alwaysScrubs(program.at));
  if (unjudgedScrub) errors.push(problem.scrubNotJudged(unjudgedScrub.at));
  return [...errors, ...missed.map(({ at, text }) => problem.neverRanInCampaign(at, text))];
}

interface ClaimContext {
  readonly program: CheckedProgram;
  readonly space: FailureSpace;
  readonly influence: Influence;
  readonly faultFree: TrialResult;
}

/** Gives an error for each thing that would keep the runs from showing anything, however many were made. */
export function vacuousClaims({ program, space, influence, faultFree }: ClaimContext): Diagnostic[] {
  const { modes, dispersions, judged, hasJudge } = space.header;
  const { variables } = space.names;
  const errors = hasJudge ? [] : [problem.nothingJudgedInCampaign(program.at)];

  // A slip begins at the start of a cycle, so none could be tried at only the second of two askings in that cycle.
  for (const step of faultFree.survey?.askedAtOnce ?? []) {
    const mode = modes.find(({ variable }) => variable === step);
    const cause = `${space.variableOf(step).name} is asked twice in one cycle, so a slip of only the second asking cannot be tried`;
    if (mode)
      errors.push(
        impossibleSlip(mode.at, cause, 'Let the operator take at least one cycle, or give each asking its own name.'),
      );
  }

  const sensors = [...new Set(modes.map(({ variable }) => variable))].filter(
    (id) => space.variableOf(id).role === 'sensor',
  );
  // Commands and physical variables are true values even when a failed sensor has driven them, so they may be judged.
  const isSignal = (id: VariableId) => !variables[id]!.integrated && (variables[id]!.role ?? 'sensor') === 'sensor';
  // A check is told of one sensor, however many it is computed from.
  const unexplained = new Set(judged);
  for (const sensor of judged.length > 0 ? sensors : []) {
    const derived = influence.reachedThrough(sensor, isSignal);
    for (const read of unexplained)
      if (read.variable !== sensor && derived.has(read.variable) && unexplained.delete(read))
        errors.push(problem.judgesDerived(read.at, variables[read.variable]!.name, variables[sensor]!.name));
  }

  const setUp = faultFree.trace.filter(({ kind, time }) => kind === 'command' && time === 0);
  for (const { variable, at } of dispersions)
    if (setUp.some((event) => event.variables.some(([id]) => id === variable)))
      errors.push(problem.variedOverwritten(at, variables[variable]!.name));
  return errors;
}

/** Counts the smallest useful budget: the fault-free run, one run for each mode, and one with all tolerated faults. */
export function runsNeeded({ header }: Pick<FailureSpace, 'header'>): number {
  return 1 + Math.max(1, header.modes.length) + Number(header.tolerate > 1);
}
