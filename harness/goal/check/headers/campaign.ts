// Checks the header statements of a campaign: `MAY FAIL`, `MAY VARY`, `TOLERATE`, `RUNS` and `ACCEPT`.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type * as tree from '../../syntax/tree.ts';
import { hasNoise, type VariableId } from '../../../model/check/variable.ts';
import { isRunnable } from '../directory.ts';
import type { AcceptedRisk, CampaignHeader, OperatorHeader, Range } from '../header.ts';
import { report, written, type Scope } from '../scope.ts';
import { idOfStep, idOfTime } from '../stand-ins.ts';
import { checkAmount, type Failing } from '../statements/failures.ts';
import { checkTag } from '../tags.ts';
import { resolveTarget } from '../values/variables.ts';
import { statementsIn } from '../walk.ts';
import { checkRange } from './constants.ts';
import { reportLeftOut } from './left-out.ts';
import { checkModes } from './modes.ts';
import { checkSlipModes } from './slips.ts';
import { findStep } from './steps.ts';
import { isCampaign, type Performed } from './performed.ts';
import { surveyReads } from './truth.ts';
import { onlyOne, statementsOf, type HeaderOf } from './statements.ts';

export function checkCampaign(
  performed: Performed,
  accepted: readonly AcceptedRisk[],
  operator: OperatorHeader,
): CampaignHeader | undefined {
  const { root, campaignScopes: scopes } = performed;
  if (!isCampaign(scopes)) return reportStrays(performed, operator);
  const modes = [...checkModes(scopes), ...checkSlipModes(performed, operator.steps)];
  reportLeftOut(performed, modes);
  // Where several programs state one of these, the most demanding counts.
  const tolerated = scopes
    .flatMap((scope) => checkTolerate(scope, modes.length > 0) ?? [])
    .sort((a, b) => b.count - a.count);
  const runs = scopes.flatMap((scope) => checkRuns(scope) ?? []);
  const withoutScrub = tolerated.some((each) => each.withoutScrub);
  const { hasJudge, ...reads } = surveyReads(performed, modes, operator);
  return {
    ...reads,
    hasJudge: hasJudge || withoutScrub,
    modes,
    operator,
    dispersions: [...checkDispersions(scopes), ...variedOperatorTimes(operator)],
    ...checkNoise(performed, modes),
    tolerate: tolerated[0]?.count ?? 1,
    tolerateAt: tolerated[0]?.at ?? root.program.at,
    withoutScrub,
    runs: runs.length > 0 ? Math.max(...runs) : undefined,
    accepted,
  };
}

/** Every campaign varies its noise. `MAY VARY NOISE` is there to make a campaign of a test in which nothing else varies. */
function checkNoise(
  { root, routines, campaignScopes }: Performed,
  modes: CampaignHeader['modes'],
): Pick<CampaignHeader, 'hasNoise' | 'variesNoiseAt'> {
  const failures = [...modes, ...routines.flatMap(statementsIn).filter((each) => each.kind === 'fail')];
  const { names } = root.plant;
  const [stated] = campaignScopes.flatMap((scope) => statementsOf(scope, 'mayVaryNoise'));
  if (failures.some(({ failure }) => failure === 'noise') || (names && hasNoise(names)))
    return { hasNoise: true, ...(stated && { variesNoiseAt: stated.at }) };
  // A header that is checked apart from its caller cannot tell what that caller fails.
  if (stated && names && routines.length > 0) report(root, problem.noNoise(stated.at));
  return {};
}

export function checkAccepted(performed: Performed, operator: OperatorHeader): AcceptedRisk[] {
  return distinct(
    performed.campaignScopes.flatMap((scope) =>
      statementsOf(scope, 'accept').map((each) => checkAccept(performed, operator, scope, each)),
    ),
  );
}

/**
 * Reports campaign headers in a program that is no campaign. A subroutine's may be meant for a campaign that performs
 * it, and an ACCEPT also serves a test that fails its variables.
 */
function reportStrays(performed: Performed, operator: OperatorHeader): undefined {
  const { root, routines } = performed;
  const { program } = root;
  if (program.broken || !isRunnable(program) || routines.length === 0) return;
  const failed = new Set(
    routines
      .flatMap(statementsIn)
      .flatMap((each) =>
        each.kind === 'fail' ? each.variable : each.kind === 'slip' ? idOfStep(operator.steps, each.step) : [],
      ),
  );
  const isUsed = (node: HeaderOf<'accept'>) =>
    checkAccept(performed, operator, root, node).variables.every((id) => failed.has(id));
  for (const node of program.header)
    if (node.kind === 'tolerate' || node.kind === 'runs' || (node.kind === 'accept' && !isUsed(node)))
      report(root, problem.notACampaign(node.at, node.kind.toUpperCase()));
}

/** A program that is performed with several sets of arguments states its header once for each. */
function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function checkTolerate(scope: Scope, hasModes: boolean): HeaderOf<'tolerate'> | undefined {
  const tolerate = onlyOne(scope, 'tolerate', 'TOLERATE');
  if (tolerate?.count === 0 && hasModes)
    outOfRange(scope, tolerate, 'With no faults, nothing in MAY FAIL would be tried. Tolerate 1 or more.');
  return tolerate;
}

function checkRuns(scope: Scope): number | undefined {
  const runs = onlyOne(scope, 'runs', 'RUNS');
  if (runs?.count === 0) outOfRange(scope, runs, 'A campaign makes at least 1 run, the fault-free one.');
  return runs?.count;
}

function outOfRange(scope: Scope, node: tree.Node, rule: string): void {
  report(scope, problem.headerOutOfRange(node.at, written(scope, node), rule));
}

function checkDispersions(scopes: readonly Scope[]): CampaignHeader['dispersions'] {
  const firsts = new Map<VariableId, tree.Variable>();
  return scopes.flatMap((scope) =>
    statementsOf(scope, 'mayVary').flatMap((statement) =>
      statement.targets.flatMap((node) => {
        const target = resolveTarget(scope, node);
        const first = target && firsts.get(target.id);
        if (!target || first === node) return [];
        if (first) report(scope, problem.repeatedHeader(node.at, `MAY VARY <${target.name}>`, first.at.line));
        else firsts.set(target.id, node);
        const range = checkDispersion(scope, statement, { node, target, failure: 'stuck' });
        return range ? [{ variable: target.id, range, at: statement.at }] : [];
      }),
    ),
  );
}

function checkDispersion(scope: Scope, statement: HeaderOf<'mayVary'>, varied: Failing): Range | undefined {
  const { at } = varied.node;
  const { name, type, computed, integrated } = varied.target.variable;
  if (type === 'D')
    return report(scope, problem.notANumber(at, `<${name}>`, `Write MAY FAIL <${name}> TO ANY for a discrete.`));
  // An integral goes on from the value that it is given, so it is a fair thing to vary.
  if (computed && !integrated) report(scope, problem.variesComputed(at, name));
  return checkRange(scope, statement, (end) => checkAmount(scope, varied, end));
}

/** A person may be quick at one step and slow at the next, so each has a dispersion of its own. */
function variedOperatorTimes({ steps }: OperatorHeader): CampaignHeader['dispersions'] {
  return steps.flatMap(({ name, varied }) =>
    varied ? { variable: idOfTime(idOfStep(steps, name)!), range: varied.range, at: varied.at } : [],
  );
}

function checkAccept(
  performed: Performed,
  { steps }: OperatorHeader,
  scope: Scope,
  node: HeaderOf<'accept'>,
): AcceptedRisk {
  const { targets, tag, reason, at } = node;
  const slipped = node.steps.flatMap((name) => (findStep(performed, steps, name) && idOfStep(steps, name.name)) ?? []);
  const variables = [...new Set([...targets.flatMap((target) => resolveTarget(scope, target)?.id ?? []), ...slipped])];
  return { variables, tag: checkTag(scope, tag), reason: reason.text, at };
}
