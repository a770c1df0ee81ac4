// Keeps a campaign from passing when it has not shown what its header claims.
import type { Diagnostic } from '../core/diagnostic.ts';
import * as problem from '../core/diagnostics/campaigns.ts';
import { impossibleSlip } from '../core/diagnostics/procedures/operator.ts';
import type { CampaignHeader } from '../goal/check/header.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import type { VariableId } from '../model/check/variable.ts';
import type { Coverage } from './coverage.ts';
import { timesAsked } from './plan/survey.ts';
import { modeText } from './replay.ts';
import type { Influence } from './search/influence.ts';
import type { FailureSpace } from './space.ts';
import type { TrialResult } from './trial.ts';

interface ClaimContext {
  readonly program: CheckedProgram;
  readonly space: FailureSpace;
  readonly influence: Influence;
  readonly faultFree: TrialResult;
  readonly coverage: Coverage;
}

/** Gives an error for each thing that a campaign's header claims, and that its runs did not try. */
export function unmetClaims({ program, space, faultFree, coverage }: ClaimContext): Diagnostic[] {
  const { tolerate, tolerateAt, dispersions } = space.header;
  const { maxFaultsBegun, unjudgedScrub, skippedCheck, hasVaried, missed } = coverage;
  const isUnasked = (mode: number) => {
    const { slip, variable } = space.mode(mode);
    return Boolean(slip) && timesAsked(faultFree.survey!, variable).length === 0;
  };
  const notBegun = space.modes.filter((mode) => coverage.runsOf(mode) === 0);
  const untried = notBegun.filter((mode) => !isUnasked(mode));
  const unasked = new Map(notBegun.filter(isUnasked).map((mode) => [space.variable(mode).name, space.mode(mode).at]));
  // A mode that begins after the run's end is reported first, because more runs would not help it.
  const first = untried.find((mode) => space.onsets(mode).low > space.horizon) ?? untried[0];
  const errors = Array.from(unasked, ([step, at]) => problem.stepNeverAsked(at, step));
  if (first !== undefined) {
    const endsAt = space.onsets(first).low > space.horizon ? space.horizon : undefined;
    errors.push(
      problem.modesNotTried(space.mode(first).at, untried.length, modeText(space, first), endsAt, runsNeeded(space)),
    );
  }
  if (space.modes.length > 0 && tolerate > 1 && maxFaultsBegun < tolerate)
    errors.push(problem.faultsNotTried(tolerateAt, tolerate, maxFaultsBegun, space.maxFaults, runsNeeded(space)));
  const variesAt = dispersions[0]?.at ?? space.header.variesNoiseAt;
  if (hasNothingToTry(space.header)) errors.push(problem.nothingToTry(program.at));
  if (variesAt && !hasVaried) errors.push(problem.neverVaried(variesAt));
  if (program.header.expected.includes('go') && !coverage.tally.verdicts.go)
    errors.push(problem.alwaysScrubs(program.at));
  if (unjudgedScrub) errors.push(problem.scrubNotJudged(unjudgedScrub.at));
  if (skippedCheck) errors.push(problem.goNotJudged(skippedCheck.at, skippedCheck.text));
  return [...errors, ...missed.map(({ at, text }) => problem.neverRanInCampaign(at, text))];
}

/** Gives an error for each thing that would keep the runs from showing anything, however many were made. */
export function vacuousClaims({ program, space, influence, faultFree, coverage }: ClaimContext): Diagnostic[] {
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

  // A first command that comes later, as one of the operator's does, may have left the value time to matter.
  const commands = faultFree.trace.filter(({ kind }) => kind === 'command');
  const setUp = commands.filter(({ time }) => time === commands[0]!.time);
  dispersions.forEach(({ variable, at }, index) => {
    const command = setUp.find((event) => event.variables.some(([id]) => id === variable));
    if (command && (command.time === 0 || coverage.changedNothing(index)))
      errors.push(problem.variedOverwritten(at, variables[variable]!.name));
  });
  return errors;
}

export function hasNothingToTry({ modes, dispersions, variesNoiseAt }: CampaignHeader): boolean {
  return modes.length + dispersions.length === 0 && !variesNoiseAt;
}

/** Counts the smallest useful budget: the fault-free run, one run for each mode, and one with all tolerated faults. */
export function runsNeeded({ header }: Pick<FailureSpace, 'header'>): number {
  return 1 + Math.max(1, header.modes.length) + Number(header.tolerate > 1);
}
