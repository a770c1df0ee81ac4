// Makes the mutants of one statement. Each is a small mistake, given as an edit of the statement's text.
import type { Location } from '../../core/location.ts';
import { quote } from '../../goal/syntax/quote.ts';
import { hasTrait, partsOf } from '../../goal/syntax/kinds.ts';
import type { Condition, Formula, Node, Span, Test, Value } from '../../goal/syntax/tree.ts';
import type { Comparison } from '../../core/syntax/tree.ts';
import { scrubs, type Site } from './procedures.ts';
import type { MutantKind } from './result.ts';

export interface Edit extends Span {
  readonly file: string;
  readonly text: string;
}

export interface Mutant {
  readonly kind: MutantKind;
  readonly at: Location;
  readonly change: string;
  readonly tags: readonly string[];
  readonly edit: Edit;
  /** The start of the mutated statement. */
  readonly statement: Location;
  /** True if the mutant can change only a run in which the statement failed or fired. */
  readonly needsTrip: boolean;
}

interface Change {
  readonly kind: MutantKind;
  readonly node: Node;
  readonly change: string;
  readonly text: string;
  /** The text that is replaced, if it is not the whole node. */
  readonly span?: Span;
  readonly needsTrip?: boolean;
}

const LIMIT_SHARE = 0.1;
// A dropped statement stays as one that does nothing, so its label, its tags and any RELEASE of it remain valid.
const [TRUE, FALSE, NOTHING] = ['0 = 0', '0 = 1', 'PRINT TEXT(A step was dropped)'];
const OPPOSITES: Record<Comparison, readonly [operator: string, words: string]> = {
  '<': ['.GT.', 'greater than'],
  '<=': ['.GE.', 'at least'],
  '>': ['.LT.', 'less than'],
  '>=': ['.LE.', 'at most'],
  '=': ['.NE.', 'not equal to'],
  '!=': ['.EQ.', 'equal to'],
};

export function mutantsOf(site: Site): Mutant[] {
  const { file, statement, tags } = site;
  const { condition } = partsOf(statement);
  const tests = condition ? testsOf(condition) : [];
  const changes = [...drops(site), ...tests.flatMap((test) => [...swaps(file.text, test), ...moves(file.text, test)])];
  return changes.map(({ kind, node, change, text, span = node, needsTrip = false }) => ({
    kind,
    at: node.at,
    change,
    tags,
    statement: statement.at,
    needsTrip,
    edit: { file: file.file, start: span.start, end: span.end, text },
  }));
}

/** Every other statement stays on its line, so that a failure of the mutant names the lines of the real file. */
export function applyEdit(source: string, { start, end, text }: Edit): string {
  const lineEnds = source
    .slice(start, end)
    .replace(/[^\r\n]+/g, ' ')
    .replace(/^ $/, '');
  return source.slice(0, start) + text + lineEnds + source.slice(end);
}

function drops({ file, statement: node, isSafing }: Site): Change[] {
  const check = { kind: 'check', node, change: 'the check is dropped' } as const;
  if (node.kind === 'verify') return [{ ...check, text: `VERIFY ${TRUE}`, needsTrip: !node.within && !node.holdFor }];
  if (node.kind === 'branch' && scrubs(node.action) !== scrubs(node.otherwise))
    return [{ ...check, text: `IF ${scrubs(node.action) ? FALSE : TRUE}` }];
  // The step stays, since a test may name it in a slip. So the operator says yes to anything, or does nothing.
  if (node.kind === 'confirm') return [{ ...check, text: TRUE, span: node.condition }];
  if (node.kind === 'direct' && isSafing) {
    const text = `CONFIRM (${node.step.name}) ${quote(file.text, node.prompt)} THAT ${TRUE} WITHIN ${quote(file.text, node.within)}`;
    return [{ kind: 'safing', node, change: 'the safing step is dropped', text }];
  }
  if (node.kind === 'whenever')
    return [
      { kind: 'redline', node, change: 'the redline is dropped', text: FALSE, span: node.condition, needsTrip: true },
    ];
  if (isSafing && hasTrait(node, 'safingStep'))
    return [{ kind: 'safing', node, change: 'the safing step is dropped', text: NOTHING }];
  return [];
}

function testsOf(condition: Condition): Test[] {
  if (condition.kind === 'not') return testsOf(condition.operand);
  return 'operands' in condition ? condition.operands.flatMap(testsOf) : [condition];
}

function swaps(source: string, node: Test): Change[] {
  if (node.kind === 'order') {
    const [operator, words] = OPPOSITES[node.operator];
    const change = `${quote(source, node.operatorSpan)} becomes "${words}"`;
    return [{ kind: 'comparison', node, change, text: ` ${operator} `, span: node.operatorSpan }];
  }
  // `<CDT> IS T-9:00` names a moment, and has no opposite that anyone would write.
  if (node.kind === 'is' && node.value.kind !== 'word' && node.value.kind !== 'local') return [];
  return [{ kind: 'comparison', node, change: 'the test is reversed', text: `NOT (${quote(source, node)})` }];
}

function limitsOf(test: Test): Value[] {
  if (test.kind === 'between') return [test.low, test.high];
  if (test.kind === 'around') return [test.centre, test.tolerance];
  return test.kind === 'order' && test.operator !== '=' && test.operator !== '!=' ? [test.limit] : [];
}

function moves(source: string, test: Test): Change[] {
  return limitsOf(test).flatMap((node) =>
    [1 + LIMIT_SHARE, 1 - LIMIT_SHARE].flatMap((factor) => {
      const text = node.kind === 'word' ? undefined : scaled(source, node, factor);
      if (text === undefined) return [];
      return { kind: 'limit', node, change: `the limit ${quote(source, node)} becomes ${text}`, text } as const;
    }),
  );
}

/**
 * Gives undefined for a limit that is measured or computed. A limit of zero cannot be scaled, so it moves by one of its
 * unit.
 */
function scaled(source: string, limit: Formula, factor: number): string | undefined {
  if (limit.kind === 'local') return `${quote(source, limit)} * ${factor}`;
  if (limit.kind === 'negate') {
    const size = scaled(source, limit.operand, factor);
    return size && (size.startsWith('-') ? size.slice(1) : `-${size}`);
  }
  if (limit.kind !== 'number') return undefined;
  const written = (value: number, unit = '') => `${Number(value.toPrecision(12))} ${unit}`.trim();
  const { parts } = limit;
  if (parts.every(({ value }) => value === 0)) return written(Math.sign(factor - 1), parts[0].unit?.name);
  return parts.map(({ value, unit }) => written(value * factor, unit?.name)).join(' ');
}
