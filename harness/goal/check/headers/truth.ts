// Hazards are judged on the truth, and procedures act on sensors. Where a run fails a variable, reading it the other
// way round would let the run pass for the wrong reason.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type { Variable } from '../../../model/check/variable.ts';
import { surveyCondition } from '../../bytecode/survey.ts';
import { isTestFile } from '../directory.ts';
import type { CampaignHeader, FailureMode, Header, OperatorHeader } from '../header.ts';
import type { Routine, Statement } from '../program.ts';
import { report, type Scope, type VariableRead } from '../scope.ts';
import { stepOf } from '../stand-ins.ts';
import { flatten, statementsIn } from '../walk.ts';
import { checkJudgedEntries, enteredLocals, entryIn } from './entered.ts';
import type { Performed } from './performed.ts';

export function checkTruth(performed: Performed, header: Header): void {
  const { scopes, routines, root } = performed;
  const mayFail = new Set(header.campaign?.modes.map(({ variable }) => variable));
  const statements = routines.flatMap(statementsIn);
  const failed = new Set(statements.flatMap((statement) => (statement.kind === 'fail' ? statement.variable : [])));
  const expectsSafety = header.expected.every((verdict) => verdict === 'go' || verdict === 'scrub');
  const guardsSensors = isTestFile(root.file) && expectsSafety && !header.isRecording;
  // A controller may read any sensor, so its link is checked for this instead.
  const [unread] = header.links.length > 0 ? [] : (header.campaign?.unreadSensors ?? []);
  const ignored = unread === undefined ? undefined : root.plant.names?.variables[unread]?.name;

  const slipping = stepsThatMayMislead(header.campaign?.modes ?? [], header.operator);
  for (const each of guardsSensors ? statements : [])
    if (each.kind === 'slip' && each.slip.kind !== 'slow') slipping.add(each.step);
  checkJudgedEntries(performed, enteredLocals(performed, slipping));

  scopes.forEach((scope, index) => {
    const routine = routines[index];
    const saved = routine ? readsSavedForJudging(routine) : [];
    for (const read of scope.reads) {
      const { id, variable } = read.reference;
      const isGauge = variable.role === 'sensor' || (!variable.role && variable.computed && !isInput(variable));
      if (!read.judging) checkProcedureRead(scope, read, mayFail.has(id), ignored);
      const isJudged = read.judging || (read.observing && saved.some((statement) => isIn(read, statement)));
      if (isJudged && (mayFail.has(id) || (failed.has(id) && guardsSensors && isGauge))) checkJudgedRead(scope, read);
    }
  });
}

/** What a campaign needs to know of how its programs read the plant. */
export function surveyReads(
  performed: Performed,
  modes: readonly FailureMode[],
  operator: OperatorHeader,
): Pick<CampaignHeader, 'hasJudge' | 'ownChecks' | 'judged' | 'unreadSensors'> {
  const { scopes, routines, root } = performed;
  const mayFail = new Set(modes.flatMap(({ variable, slip }) => (slip ? [] : variable)));
  const entered = enteredLocals(performed, stepsThatMayMislead(modes, operator));
  const statements = routines.flatMap(statementsIn);
  const reads = scopes.flatMap((scope) => scope.reads);
  const prints = statements.filter(({ kind }) => kind === 'print');
  const deciding = reads.filter(
    (read) => mayFail.has(read.reference.id) && !read.judging && !prints.some((each) => isIn(read, each)),
  );
  const used = new Set(deciding.map(({ reference }) => reference.id));
  const variables = root.plant.names?.variables ?? [];
  const isFooled = (statement: Statement) =>
    deciding.some((read) => isIn(read, statement) && !read.node.qualifier && read.reference.variable.role === 'sensor');
  const checksIn = (routine: Routine) =>
    statementsIn(routine).filter(
      (each) =>
        each.kind === 'verify' && !each.otherwise && !isFooled(each) && !entryIn(entered, routine, each.condition),
    );
  const ownChecks = routines
    .filter(({ belongsToTest }) => belongsToTest)
    .flatMap(checksIn)
    .map(({ at }) => at);
  return {
    hasJudge: ownChecks.length > 0 || statements.some(({ kind }) => kind === 'always' || kind === 'finally'),
    ownChecks,
    judged: reads
      .filter(
        ({ judging, node, reference }) =>
          judging && node.qualifier !== 'SEEN' && reference.variable.role !== 'physical',
      )
      .map(({ node, reference }) => ({ variable: reference.id, at: node.at })),
    unreadSensors: [...mayFail].filter(
      (id) => variables[id]!.role === 'sensor' && !isInput(variables[id]!) && !used.has(id),
    ),
  };
}

function stepsThatMayMislead(modes: readonly FailureMode[], operator: OperatorHeader): Set<string> {
  return new Set(
    modes.flatMap(({ variable, slip }) => (slip && slip.kind !== 'slow' ? stepOf(operator, variable).name : [])),
  );
}

function isInput({ read, integrated }: Variable): boolean {
  return read || integrated;
}

function isIn({ statement }: VariableRead, { at }: Statement): boolean {
  return statement === at;
}

/** The statements that give a value to a local which an `ALWAYS` or a `FINALLY` of the same program reads. */
function readsSavedForJudging(routine: Routine): Statement[] {
  const statements = statementsIn(routine);
  const checks = statements.flatMap((each) =>
    each.kind === 'finally' ? flatten(each.action) : each.kind === 'always' ? each : [],
  );
  const judged = new Set(checks.flatMap((each) => ('condition' in each ? surveyCondition(each.condition).locals : [])));
  const setsOf = (each: Statement) => (each.kind === 'let' ? each.sets : each.kind === 'enter' ? [each.set] : []);
  return statements.filter((each) => setsOf(each).some(({ local }) => judged.has(local)));
}

function checkJudgedRead(scope: Scope, { node: { at, qualifier }, reference }: VariableRead): void {
  const { name, role, integrated } = reference.variable;
  if (role === 'physical' || qualifier === 'SEEN') return;
  if (!qualifier) report(scope, problem.unclearValue(at, name, role));
  else if (!role && isInput(reference.variable)) report(scope, problem.actualWithoutRole(at, name));
  else if (integrated) report(scope, problem.actualOfIntegral(at, name));
}

function checkProcedureRead(scope: Scope, read: VariableRead, mayFail: boolean, ignored: string | undefined): void {
  if (read.observing) return;
  const { name, role } = read.reference.variable;
  const { at, qualifier } = read.node;
  if (role !== 'physical' && qualifier === 'ACTUAL' && mayFail)
    report(scope, problem.bypassesFailure(at, `ACTUAL <${name}>`, name));
  else if (role === 'physical' && ignored !== undefined)
    report(scope, problem.bypassesFailure(at, `the physical variable <${name}>`, ignored));
}
