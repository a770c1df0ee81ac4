// Checks a list of statements, and sends each kind to its own check.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { claimMemory } from '../../../core/memory.ts';
import type * as tree from '../../syntax/tree.ts';
import { isTestFile } from '../directory.ts';
import type { Action, ActionSchedule, Statement, StatementBody } from '../program.ts';
import { report, written, type Scope } from '../scope.ts';
import { checkTag } from '../tags.ts';
import { checkCondition } from '../values/conditions.ts';
import { checkDuration, checkElapsed, checkTime } from '../values/time.ts';
import { constantOf, PLACEHOLDER } from '../values/value.ts';
import { resolveTarget } from '../values/variables.ts';
import { onlyPrints } from '../walk.ts';
import { checkDeclare, checkLet, checkRead } from './assignments.ts';
import { checkApply, checkSet } from './commands.ts';
import { checkFail } from './failures.ts';
import { checkAnswer, checkSlip, checkStep, checkSwitch } from './operator.ts';
import { checkPerform, checkReleaseProgram } from './perform.ts';
import { checkPrint } from './print.ts';

/** Stands in for a statement that has an error. */
const NOTHING: StatementBody = { kind: 'sequence', action: [] };

export function checkAction(scope: Scope, action: tree.Action): Action {
  return action.flatMap((node): Action => {
    claimMemory(node.at, node.end - node.start);
    const own = node.tags.map((tag) => checkTag(scope, tag));
    const tags = own.length > 0 ? [...new Set([...scope.tags, ...own])] : scope.tags;
    const inner = { ...scope, tags, statement: node.at };
    // A chain needs a statement of its own only to carry a label.
    if (node.kind === 'chain' && !node.label) return checkAction(inner, node.action);
    const body = checkStatement(inner, node) ?? NOTHING;
    return [{ at: node.at, text: textOf(scope, node), label: node.label?.step, tags, ...body } satisfies Statement];
  });
}

function checkStatement(scope: Scope, node: tree.Statement): StatementBody | undefined {
  const duration = (time: tree.Formula | undefined) => checkDuration(scope, time);
  switch (node.kind) {
    case 'declare':
      return checkDeclare(scope, node);
    case 'let':
      return checkLet(scope, node);
    case 'read':
      return checkRead(scope, node);
    case 'apply':
      return checkApply(scope, node);
    case 'set':
      return checkSet(scope, node);
    case 'fail':
      return checkFail(scope, node);
    case 'confirm':
    case 'enter':
    case 'direct':
      return checkStep(scope, node, checkAction);
    case 'slip':
      return checkSlip(scope, node);
    case 'answer':
      return checkAnswer(scope, node);
    case 'operator':
      return checkSwitch(scope, node);
    case 'reset': {
      if (node.targets === 'all') return { kind: 'reset', variables: 'all' };
      return { kind: 'reset', variables: node.targets.flatMap((target) => resolveTarget(scope, target)?.id ?? []) };
    }
    case 'print':
      return checkPrint(scope, node);
    case 'startCountdown':
      return { kind: 'startCountdown', time: checkTime(scope, node.time) ?? PLACEHOLDER };
    case 'holdCountdown':
    case 'resumeCountdown':
    case 'terminate':
    case 'releaseAll':
      return { kind: node.kind };
    case 'wait':
      return {
        kind: 'wait',
        duration: duration(node.duration),
        until: node.until && checkCondition(scope, node.until),
      };
    case 'when':
      return {
        kind: 'when',
        condition: checkCondition(scope, node.condition),
        action: checkAction(scope, node.action),
      };
    case 'verify':
    case 'branch': {
      const condition = checkCondition(scope, node.condition);
      const test = { condition, within: duration(node.within), holdFor: duration(node.holdFor) };
      const then = node.kind === 'branch' ? checkAction(scope, node.action) : undefined;
      const otherwise = node.otherwise && checkAction(scope, node.otherwise);
      if (!then && scope.judging && otherwise && onlyPrints(otherwise))
        report(scope, problem.finallyOnlyPrints(node.at));
      return then ? { kind: 'branch', ...test, then, otherwise } : { kind: 'verify', ...test, otherwise };
    }
    case 'always': {
      const judging = { ...scope, judging: true };
      const condition = checkCondition(judging, node.condition);
      return { kind: 'always', condition, within: checkDuration(judging, node.within) };
    }
    case 'goto':
      return { kind: 'goto', target: node.target.step };
    case 'releaseStep':
      return { kind: 'releaseStep', step: node.target.step };
    case 'perform':
      return checkPerform(scope, node);
    case 'releaseProgram':
      return checkReleaseProgram(scope, node);
    case 'chain':
    case 'invalid':
      return { kind: 'sequence', action: checkAction(scope, node.action) };
    case 'sequence':
    case 'concurrently':
    case 'onScrub':
      return { kind: node.kind, action: checkAction(scope, node.action) };
    case 'meanwhile':
      return {
        kind: 'meanwhile',
        ...(node.schedule && { schedule: checkSchedule(scope, node, node.schedule) }),
        action: checkAction({ ...scope, observing: true }, node.action),
      };
    case 'finally':
      return { kind: 'finally', action: checkAction({ ...scope, judging: true }, node.action) };
    case 'every': {
      const period = duration(node.period);
      if (constantOf(period) === 0) report(scope, problem.zeroPeriod(node.period.at));
      return { kind: 'every', period: period ?? PLACEHOLDER, action: checkAction(scope, node.action) };
    }
    case 'whenever': {
      const condition = checkCondition(scope, node.condition);
      return { kind: 'whenever', condition, holdFor: duration(node.holdFor), action: checkAction(scope, node.action) };
    }
    case 'scrub':
      return { kind: 'scrub', reason: node.reason?.text };
    case 'unsupported':
      return report(scope, problem.unsupported(node.at, node.name));
    default:
      return node satisfies never;
  }
}

function checkSchedule(
  scope: Scope,
  { at }: tree.Node,
  { moment, time }: NonNullable<tree.StatementOf<'meanwhile'>['schedule']>,
): ActionSchedule {
  if (moment === 'stop' && !isTestFile(scope.file)) report(scope, problem.stopOutsideTest(at));
  const seconds = checkElapsed(scope, time, (text) => problem.scheduledAtCountdown(time.at, text));
  return { moment, time: seconds ?? PLACEHOLDER };
}

function textOf(scope: Scope, node: tree.Statement): string {
  const items = node.kind === 'print' ? node.items : node.kind === 'scrub' && node.reason ? [node.reason] : [];
  if (items.length === 0) return written(scope, node);
  // A `$` inside TEXT(...) starts no comment, so comments are removed only from the parts around each text.
  let [text, start] = ['', node.start];
  for (const item of items.filter((candidate) => candidate.kind === 'text')) {
    text += `${written(scope, { start, end: item.start })} ${scope.file.text.slice(item.start, item.end)} `;
    start = item.end;
  }
  return `${text}${written(scope, { start, end: node.end })}`.replaceAll(') ,', '),').replace(/\s+/g, ' ').trim();
}
