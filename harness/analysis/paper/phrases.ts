// Puts the formulas and conditions of a procedure into plain words, with the databank's descriptions and units.
import type { Comparison } from '../../core/syntax/tree.ts';
import { quote } from '../../goal/syntax/quote.ts';
import type * as tree from '../../goal/syntax/tree.ts';
import type { Variable } from '../../model/check/variable.ts';

export type Piece =
  | string
  /** A variable of the plant. */
  | { readonly name: string; readonly description: string | undefined }
  /** A local, a parameter or a program. */
  | { readonly term: string }
  /** A limit, a state or a time, which a reviewer must be able to find at a glance. */
  | { readonly value: string };

export type Phrase = readonly Piece[];

/** A phrase, and the conditions that it introduces, as "all of these" does. */
export interface Clause {
  readonly phrase: Phrase;
  readonly parts: readonly Clause[];
}

/** The text that a node is in, and what its names mean there. */
export interface Names {
  readonly text: string;
  variable(name: string): Variable | 'parameter' | undefined;
}

const BUILT_IN: Readonly<Record<string, string>> = {
  CDT: 'the countdown clock',
  ELAPSED: 'the elapsed time',
  HOLDING: 'the hold of the count',
};

const COMPARISONS: Readonly<Record<Comparison, string>> = {
  '<': 'is below',
  '<=': 'is at most',
  '=': 'equals',
  '!=': 'does not equal',
  '>=': 'is at least',
  '>': 'is above',
};

const OPERATORS = { '+': ' + ', '-': ' − ', '*': ' × ', '/': ' ÷ ', '**': ' to the power of ' };
const PRECEDENCE = { '+': 1, '-': 1, '*': 2, '/': 2, '**': 3 };

/** Joins phrases as a list: `a, b and c`. */
export function listOf(phrases: readonly Phrase[], last = ' and '): Phrase {
  return phrases.flatMap((phrase, index) => [index === 0 ? '' : index < phrases.length - 1 ? ', ' : last, ...phrase]);
}

export function phraseOf(names: Names, node: tree.Value): Phrase {
  switch (node.kind) {
    case 'variable':
      return variablePhrase(names, node);
    case 'local':
      return [{ term: node.name }];
    case 'word':
      return [{ value: node.name }];
    case 'number':
    case 'countdown':
      return [{ value: quote(names.text, node).replace(/^\(+\s*|\s*\)+$/g, '') }];
    case 'abs':
      return ['the size of (', ...phraseOf(names, node.operand), ')'];
    case 'negate':
      if (node.operand.kind === 'number') return [{ value: quote(names.text, node) }];
      return ['−', ...operandOf(names, node.operand, Infinity)];
    case 'arithmetic': {
      const { operator, left, right } = node;
      // Only a power groups to the right.
      const [onLeft, onRight] = operator === '**' ? [1, 0] : [0, 1];
      return [
        ...operandOf(names, left, PRECEDENCE[operator] + onLeft),
        OPERATORS[operator],
        ...operandOf(names, right, PRECEDENCE[operator] + onRight),
      ];
    }
  }
}

function operandOf(names: Names, node: tree.Formula, least: number): Phrase {
  const precedence = node.kind === 'arithmetic' ? PRECEDENCE[node.operator] : node.kind === 'negate' ? 2 : 4;
  return precedence < Math.min(least, 4) ? ['(', ...phraseOf(names, node), ')'] : phraseOf(names, node);
}

function variablePhrase(names: Names, { name, qualifier }: tree.Variable): Phrase {
  const variable = names.variable(name);
  const which = qualifier ? [qualifier === 'ACTUAL' ? 'the true value of ' : 'the indicated value of '] : [];
  if (variable === 'parameter') return [...which, { term: name }];
  return Object.hasOwn(BUILT_IN, name) ? [BUILT_IN[name]!] : [...which, { name, description: variable?.description }];
}

/** A number with no unit is in the unit of the variable that it stands beside, so the paper says that unit. */
export function valueFor(names: Names, subject: tree.Formula | undefined, node: tree.Value): Phrase {
  const variable = subject?.kind === 'variable' ? names.variable(subject.name) : undefined;
  const unit = typeof variable === 'object' ? variable.unit : undefined;
  const number = node.kind === 'negate' ? node.operand : node;
  const isBare = number.kind === 'number' && !number.parts[0].unit;
  return unit && isBare ? [{ value: `${quote(names.text, node)} ${unit}` }] : phraseOf(names, node);
}

export function clauseOf(names: Names, condition: tree.Condition): Clause {
  const group = (words: string, operands: readonly tree.Condition[]) => ({
    phrase: [words],
    parts: operands.map((operand) => clauseOf(names, operand)),
  });
  switch (condition.kind) {
    case 'not':
      return group('this is false:', [condition.operand]);
    case 'and':
      return group(`${condition.operands.length === 2 ? 'both' : 'all'} of these hold:`, condition.operands);
    case 'or':
      return group('at least one of these holds:', condition.operands);
    case 'atLeast':
      return group(
        `at least ${condition.count} of these ${condition.count === 1 ? 'holds' : 'hold'}:`,
        condition.operands,
      );
    case 'is':
    case 'order':
    case 'between':
    case 'around':
      return { phrase: testPhrase(names, condition), parts: [] };
  }
}

function testPhrase(names: Names, test: tree.Test): Phrase {
  const subject = test.kind === 'is' ? test.subjects[0] : test.subject;
  const value = (node: tree.Value) => valueFor(names, subject, node);
  const not = 'negated' in test && test.negated ? 'not ' : '';
  const named = phraseOf(names, subject);
  switch (test.kind) {
    case 'order':
      return [...named, ` ${COMPARISONS[test.operator]} `, ...value(test.limit)];
    case 'between':
      return [...named, ` is ${not}between `, ...value(test.low), ' and ', ...value(test.high)];
    case 'around':
      return [...named, ` is ${not}within `, ...value(test.tolerance), ' of ', ...value(test.centre)];
    case 'is': {
      const { subjects, negated } = test;
      const builtIn = subjects.length === 1 && subject.kind === 'variable' ? subject.name : '';
      if (builtIn === 'CDT' || builtIn === 'ELAPSED') return [...named, ` has ${not}reached `, ...value(test.value)];
      if (builtIn === 'HOLDING' && test.value.kind === 'word')
        return ['the count is ', { value: (test.value.name === 'ON') === negated ? 'not holding' : 'holding' }];
      const all = listOf(subjects.map((each) => phraseOf(names, each)));
      return [...all, subjects.length > 1 ? ` are each ${not}` : ` is ${not}`, ...value(test.value)];
    }
  }
}

/** Writes a phrase as plain text. */
export function textOf(phrase: Phrase): string {
  const words = (piece: Piece) => {
    if (typeof piece === 'string') return piece;
    if ('name' in piece) return piece.description ? `${piece.description} (${piece.name})` : piece.name;
    return 'term' in piece ? piece.term : piece.value;
  };
  return phrase.map(words).join('');
}
