// Checks the header of the program that is run, together with what it takes from the programs that it performs.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { nearest } from '../../../core/nearest.ts';
import { MAX_NOISE_SEED } from '../../../core/noise.ts';
import { DEFAULT_CYCLE, MAX_CYCLE, NEVER, MIN_CYCLE, timebaseOf, toCycles } from '../../../core/time.ts';
import type * as tree from '../../syntax/tree.ts';
import { isCampaignStatement } from '../directory.ts';
import type { Header } from '../header.ts';
import { isRecording } from '../saved-tests.ts';
import { report, written, type Scope } from '../scope.ts';
import { checkDuration } from '../values/time.ts';
import { checkAccepted, checkCampaign } from './campaign.ts';
import { checkConstant } from './constants.ts';
import { isCampaign, type Performed } from './performed.ts';
import { onlyOne, statementsOf, type HeaderOf } from './statements.ts';
import { checkOperator } from './steps.ts';
import { checkTruth } from './truth.ts';

const SECONDS_PER_DAY = 86_400;

export function checkHeader(performed: Performed): Header {
  const { root: scope } = performed;
  onlyOne(scope, 'use', 'USE');
  const cycle = checkCycle(scope);
  const cycleOrDefault = cycle ?? scope.plant.names?.cycle ?? DEFAULT_CYCLE;
  const aftermathOf = (each: Scope) => checkLength(each, onlyOne(each, 'aftermath', 'AFTERMATH'), cycleOrDefault);
  const expect = onlyOne(scope, 'expect', 'EXPECT');
  warnIfNothingJudged(performed, expect);
  const operator = checkOperator(performed);
  const accepted = checkAccepted(performed, operator);
  const [noiseSeed] = performed.scopes.flatMap((each) => checkNoiseSeed(each) ?? []);
  const header: Header = {
    plant: scope.plant.names?.name ?? '',
    cycle,
    timeLimit: checkLength(scope, onlyOne(scope, 'timeLimit', 'TIME LIMIT'), cycleOrDefault),
    aftermath: aftermathOf(scope),
    leastAftermath: Math.max(0, ...performed.scopes.slice(1).map((each) => aftermathOf(each) ?? 0)),
    ...(noiseSeed !== undefined && { noiseSeed }),
    expected: [...new Set(expect?.verdicts ?? (['go'] as const))],
    expectedReason: expect?.reason?.text,
    links: linksOf(performed),
    accepted,
    isRecording: isRecording(scope),
    operator,
    campaign: checkCampaign(performed, accepted, operator),
  };
  checkTruth(performed, header);
  return header;
}

function checkSeconds(scope: Scope, time: tree.Formula): number | undefined {
  return checkConstant(scope, time, (node) => checkDuration(scope, node));
}

function checkCycle(scope: Scope): number | undefined {
  const node = onlyOne(scope, 'cycle', 'CYCLE');
  const seconds = node && checkSeconds(scope, node.time);
  if (!node || seconds === undefined || (seconds >= MIN_CYCLE && seconds <= MAX_CYCLE)) return seconds;
  const rule = `A cycle is from ${MIN_CYCLE * 1000} MSEC to ${MAX_CYCLE} SEC.`;
  return report(scope, problem.headerOutOfRange(node.time.at, written(scope, node), rule));
}

function checkNoiseSeed(scope: Scope): number | undefined {
  const node = onlyOne(scope, 'noiseSeed', 'NOISE SEED');
  if (!node || node.count <= MAX_NOISE_SEED) return node?.count;
  return report(scope, problem.headerOutOfRange(node.at, written(scope, node), `A seed is at most ${MAX_NOISE_SEED}.`));
}

function checkLength(
  scope: Scope,
  node: HeaderOf<'timeLimit' | 'aftermath'> | undefined,
  cycle: number,
): number | undefined {
  const seconds = node && checkSeconds(scope, node.time);
  if (!node || seconds === undefined || toCycles(seconds, timebaseOf(cycle)) < NEVER) return seconds;
  const days = Math.floor((NEVER * cycle) / SECONDS_PER_DAY);
  const rule = `With a cycle of ${cycle} SEC the longest run is ${days} DAYS. Shorten this time, or lengthen the cycle.`;
  return report(scope, problem.headerOutOfRange(node.time.at, written(scope, node), rule));
}

/** A controller that several of the programs attach runs once. */
function linksOf({ scopes }: Performed): Header['links'] {
  const links = scopes.flatMap(checkLinks);
  return links.filter(({ name }, index) => links.findIndex((other) => other.name === name) === index);
}

function checkLinks(scope: Scope): Header['links'] {
  const links = new Map<string, tree.Name>();
  for (const { name: link } of statementsOf(scope, 'attach')) {
    const { name, at } = link;
    const known = scope.session.sources.linkNames();
    const first = links.get(name);
    if (first) report(scope, problem.repeatedHeader(at, `ATTACH (${name})`, first.at.line));
    else if (known.includes(name)) links.set(name, { name, at });
    else report(scope, problem.unknownLink(at, name, nearest(name, known)));
  }
  // An FMU runs with its plant whether it is attached or not. Attaching it only makes sure that it is there.
  return [...links.values()].filter(({ name }) => !scope.plant.names?.fmus?.some((fmu) => fmu.name === name));
}

function warnIfNothingJudged({ root: scope, campaignScopes }: Performed, expect: HeaderOf<'expect'> | undefined): void {
  const { session, program } = scope;
  const campaign = program.header.find(isCampaignStatement) ?? (isCampaign(campaignScopes) ? program : undefined);
  const cause = campaign ?? (expect?.verdicts.includes('scrub') ? expect : undefined);
  if (!cause || program.broken || session.calls.judgesThePlant(program)) return;
  report(scope, problem.nothingJudged(cause.at, campaign ? 'campaign' : 'EXPECT SCRUB test'));
}
