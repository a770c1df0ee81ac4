// Explains a decision, by searching back through the model from its variables to the commands and failures behind them.
import type { Variable, VariableId } from '../../model/check/variable.ts';
import type { Location } from '../../core/location.ts';
import { toCycles, toSeconds } from '../../core/time.ts';
import type { RunEvent, StatementInfo } from '../../executive/record.ts';
import { decidingReads, excessOf } from '../decision.ts';
import type { Decision } from '../recording/recorder.ts';
import { momentAt, type ClockChange } from '../recording/timeline.ts';
import type { Replay } from '../../run/replay-types.ts';
import { describeFailure, formatElapsed, formatMomentBriefly, formatValue, measureOf } from '../wording.ts';
import type { Cause } from './cause.ts';
import { examine, STEADY_SECONDS, type Answer, type Origin, type Question } from './examine.ts';
import { PlantHistory } from './plant-history.ts';

interface Node {
  readonly variable: Variable;
  readonly question: Question;
  readonly answer: Answer;
  readonly parent: Node | undefined;
}

interface ChainEnd {
  readonly node: Node;
  readonly origin: Origin | undefined;
}

export interface WhyContext {
  readonly replay: Replay;
  readonly statements: readonly StatementInfo[];
  readonly clock: readonly ClockChange[];
}

const MAX_NODES = 400;
const MAX_CHAINS = 4;

/** Gives the likeliest chains of causes, as a tree for each variable that made the decision. */
export async function why(decision: Decision, context: WhyContext): Promise<Cause[]> {
  const { replay, statements } = context;
  const statement = statements[decision.statement];
  const cycle = toCycles(decision.time, replay.timebase);
  const reads = statement ? decidingReads(decision, statement, replay.names) : [];
  if (!statement || reads.length === 0) return [];
  const endings = await search(
    reads.map(({ variable, actual }) => {
      const excess = excessOf(variable, decision, statement);
      return { variable, actual, cycle, remembered: false, excess, isAside: false };
    }),
    decision,
    replay,
  );

  const roots: Cause[] = [];
  const drawn = new Map<Node, Cause & { causes: Cause[] }>();
  const causesOf = (node: Node | undefined): Cause[] => {
    if (!node) return roots;
    let cause = drawn.get(node);
    if (!cause) {
      const text = describeNode(node, decision, context);
      cause = { kind: 'value', text, variable: node.variable.name, at: node.answer.at ?? null, causes: [] };
      drawn.set(node, cause);
      causesOf(node.parent).push(cause);
    }
    return cause.causes;
  };
  for (const { node, origin } of choose(endings)) {
    const causes = causesOf(node);
    if (origin)
      causes.push({ kind: origin.kind, ...describeOrigin(origin, node, statements), variable: null, causes: [] });
  }
  return roots;
}

/** The search is breadth first, so that each origin is reached by its shortest chain. */
async function search(questions: readonly Question[], decision: Decision, replay: Replay): Promise<ChainEnd[]> {
  const past = new PlantHistory(replay, decision);
  await past.load(
    questions.map(({ variable }) => variable),
    questions[0]?.cycle ?? 0,
  );
  const queue = questions.map((question): { question: Question; parent?: Node } => ({ question }));
  const seen = new Set<string>();
  const endings: ChainEnd[] = [];
  for (const { question, parent } of queue) {
    const variable = replay.names.variables[question.variable];
    if (!variable) continue;
    if (seen.size >= MAX_NODES || !(await past.load([question.variable], question.cycle))) {
      if (parent && !question.isAside) endings.push({ node: parent, origin: { kind: 'untraced' } });
      continue;
    }
    // A variable that kept its value has the same explanation at every cycle since it last changed.
    const key = [question.variable, question.actual, past.changes(question.variable, question.cycle)[0]?.cycle].join();
    if (seen.has(key) || isAncestor(question.variable, parent)) continue;
    seen.add(key);
    const answer = await examine(question, variable, past, replay.timebase);
    const node = { variable, question, answer, parent };
    // With a failure to blame, what else might be found is not worth another run.
    if (answer.origins.some((origin) => origin.kind === 'failure' && !origin.ended)) past.stopRerunning();
    const origins = [...answer.origins, undefined].filter((origin) => !question.isAside || origin?.kind === 'failure');
    endings.push(...origins.map((origin) => ({ node, origin })));
    queue.push(...answer.further.map((further) => ({ question: further, parent: node })));
  }
  return endings;
}

function isAncestor(variable: VariableId, node: Node | undefined): boolean {
  return node !== undefined && (node.question.variable === variable || isAncestor(variable, node.parent));
}

/**
 * Chooses the chains to show: failures first, then the latest commands, then commands that were never given. A constant
 * of the model is seldom the cause.
 */
function choose(endings: readonly ChainEnd[]): ChainEnd[] {
  const rank = ({ origin, node }: ChainEnd): number => {
    if (origin?.kind === 'failure') return origin.ended ? 1 : 0;
    if (origin?.kind === 'command') return 2;
    if (origin?.kind === 'initial') return isSwitch(node.variable) ? 3 : 5;
    return origin ? 4 : 6;
  };
  const timeOf = ({ origin }: ChainEnd) => (origin?.kind === 'command' ? origin.event.time : 0);
  const ranked = endings.toSorted((a, b) => rank(a) - rank(b) || timeOf(b) - timeOf(a));
  const distinct = ranked.filter(
    (ending, index) =>
      index ===
      ranked.findIndex((other) => other.node.variable === ending.node.variable && rank(other) === rank(ending)),
  );
  const telling = distinct.filter((ending) => rank(ending) <= 3);
  return telling.length > 0 ? telling.slice(0, MAX_CHAINS) : distinct.slice(0, 1);
}

function isSwitch({ type, role }: Variable): boolean {
  return role === 'command' || (type === 'D' && role === undefined);
}

function describeNode(
  { variable, question, answer, parent }: Node,
  decision: Decision,
  { replay, clock }: WhyContext,
): string {
  const { value, trueValue, change, pending, peak } = answer;
  const show = (number: number) => formatValue(number, measureOf(variable));
  const time = toSeconds(question.cycle, replay.timebase);
  const changed = toSeconds(change?.cycle ?? 0, replay.timebase);
  const at = (moment: number) => formatMomentBriefly(momentAt(moment, clock));
  const stayed = `stayed ${variable.type === 'C' ? 'at ' : ''}${show(value)}`;
  let state = `is ${show(value)}`;
  if (time < decision.time) state = `was ${show(value)} at ${at(time)}`;
  else if (peak)
    state += `, having ${peak.actual > trueValue ? 'risen' : 'fallen'} to ${show(peak.actual)} by ${at(toSeconds(peak.cycle, replay.timebase))}`;
  else if (!parent && time - changed > STEADY_SECONDS) state = change ? `has ${stayed} since ${at(changed)}` : stayed;
  else if (!parent && change && change.from !== value)
    state = `${variable.type === 'D' ? 'went' : value > change.from ? 'rose to' : 'fell to'} ${show(value)}`;
  const truth = trueValue === value ? '' : ` (truly ${show(trueValue)})`;
  const delay = pending === undefined ? '' : ` (its delay of ${formatElapsed(pending)} had not run out)`;
  return `${question.actual ? 'ACTUAL ' : ''}${variable.name} ${state}${truth}${delay}`;
}

function describeOrigin(
  origin: Origin,
  { variable }: Node,
  statements: readonly StatementInfo[],
): { text: string; at: Location | null } {
  const placeOf = ({ statement }: RunEvent) => (statement === null ? null : (statements[statement]?.at ?? null));
  switch (origin.kind) {
    case 'failure': {
      const { began, ended } = origin;
      const when = ended
        ? `from ${formatMomentBriefly(began)} to ${formatMomentBriefly(ended)}`
        : `at ${formatMomentBriefly(began)}`;
      return { text: `failed ${when}, ${describeFailure(began.failure)}`, at: placeOf(began) };
    }
    case 'command': {
      const { event } = origin;
      const set = event.kind === 'command' ? event.sets.find(({ name }) => name === variable.name) : undefined;
      const what = set
        ? `commanded ${variable.type === 'C' ? 'to ' : ''}${formatValue(set.value, measureOf(variable))}`
        : 'its pulse ended';
      const by = event.kind === 'command' && event.controller ? ` by the controller ${event.controller}` : '';
      return { text: `${what}${by} at ${formatMomentBriefly(event)}`, at: placeOf(event) };
    }
    case 'initial':
      return { text: isSwitch(variable) ? 'never commanded' : 'its initial value', at: variable.declaredAt };
    case 'untraced':
      return { text: 'not traced further', at: null };
  }
}
