// The grammar of the statements of a model file.
import type { Location } from '../../core/location.ts';
import { Grammar } from '../../core/syntax/grammar/grammar.ts';
import {
  after,
  isWord,
  list,
  oneOf,
  optional,
  present,
  Rule,
  sequence,
  type Terminal,
} from '../../core/syntax/grammar/rules.ts';
import {
  joinedName,
  locate,
  nameOf,
  numberOf,
  refuse,
  wholeNumberOf,
  type Token,
} from '../../core/syntax/text/token.ts';
import { array, constant, element, expression, expressions, name, number, path, reference } from './expressions.ts';
import { fail } from './failures.ts';
import type {
  Argument,
  Copy,
  Dim,
  Element,
  Fail,
  Init,
  Name,
  Parameter,
  Reference,
  Segment,
  Statement,
} from './tree.ts';

/** One statement of a model file, before it is put in its system and segment. */
export type Line =
  | { readonly kind: 'databank'; readonly name: Name; readonly cycle?: { value: number; at: Location } }
  | { readonly kind: 'system'; readonly name: Name; readonly parameters?: readonly Parameter[] }
  | { readonly kind: 'end' }
  | { readonly kind: 'init'; readonly init: Init }
  | { readonly kind: 'copy'; readonly copy: Copy }
  | { readonly kind: 'dim'; readonly dim: Dim }
  | { readonly kind: 'fail'; readonly fail: Fail }
  | { readonly kind: 'segment'; readonly head: Omit<Segment, 'statements'> }
  | Statement;

const argument = new Rule<Argument>('an argument')
  .orAny(expression)
  .or([array], ([token]) => ({ kind: 'array', ...nameOf(token) }))
  .or([name, '=', expression], ([token, , value]) => ({ kind: 'keyword', name: token.value, value, at: locate(token) }))
  .or(['(', expression, ',', expression, ')'], ([open, on, , off]) => ({ kind: 'delays', on, off, at: locate(open) }));

const target = new Rule<Reference | Element>().orAny(reference, element);
const goTo = oneOf('GOTO').orAny(after('GO', 'TO'));

const statement = new Rule<Statement>('a statement');
statement
  .or([target, '=', expression], ([target, , value]) => ({ kind: 'assign', target, value, at: target.at }))
  .or(
    [reference, '(', expression, ',', expression, ')', '=', expression],
    ([target, , onDelay, , offDelay, , , value]) => {
      return { kind: 'relay', target, onDelay, offDelay, value, at: target.at };
    },
  )
  .or([optional('CALL'), name, '(', list(argument, ','), ')'], ([, routine, , args], first) => {
    return { kind: 'call', routine: nameOf(routine), args, at: locate(first) };
  })
  .or(
    ['DIF', '[', expression, ']', statement],
    ([first, , test, , then]) => ({ kind: 'dif', test, then, at: locate(first) }),
    'nesting',
  )
  .or([goTo, number], ([, label], first) => ({ kind: 'jump', label: wholeNumberOf(label), at: locate(first) }));

const unitWord: Terminal = {
  label: 'a unit or states',
  accepts: (kind) => isWord(kind) || kind === 'symbol' || kind === 'number',
};
const unitTail = sequence([oneOf('/', '-', '*'), unitWord], (tokens) => tokens);
const words = sequence([unitWord, optional(list(unitTail))], ([head, tail = []], first, last) => {
  return joinedName([head, ...tail.flat()], first, last);
});

const inParentheses = <T>(rule: Rule<T>) => sequence(['(', rule, ')'], ([, inner]) => inner);
const parameterUnit = sequence(['[', words, ']'], ([, unit]) => unit.name);
const parameter = sequence([name, optional(parameterUnit)], ([token, unit]): Parameter => {
  return { ...nameOf(token), ...present('unit', unit) };
});
const parameters = sequence(['(', optional(list(parameter, ',')), ')'], ([, all = []]) => all);
const cycle = sequence(['(', number, ')'], ([, token]) => ({ value: numberOf(token), at: locate(token) }));
const periods = sequence(['(', expression, optional(after(',', expression)), ')'], ([, period, step]) => {
  return { period, ...present('step', step) };
});
const oncePerCycle = sequence([',', number], ([, token]) => {
  return (
    numberOf(token) === 1 || refuse(token, 'Only `,1` may follow a segment.', '`,1` runs it at most once a cycle.')
  );
});

/** Makes the header of a segment from its `:BMOD`, `:CMOD` or `:DMOD` and what follows that. */
export function segmentHead(directive: Token, name?: Token, once = false): Omit<Segment, 'statements'> {
  const kind = directive.kind.slice(1) as Segment['kind'];
  return { kind, ...present('name', name && nameOf(name)), oncePerCycle: once, at: locate(directive) };
}

/** Any one statement of a model file. */
export const line = new Rule<Line>('a statement')
  .orAny(statement)
  .or([number, 'CONTINUE'], ([label]) => ({ kind: 'label', label: wholeNumberOf(label), at: locate(label) }))
  .or(['DATABANK', name, optional(cycle)], ([, token, cycle]) => ({ kind: 'databank', name: nameOf(token), cycle }))
  .or([':SYS', name, optional(parameters)], ([, token, parameters]) => {
    return { kind: 'system', name: nameOf(token), parameters };
  })
  .or([oneOf(':SYSEND', ':SYSE')], () => ({ kind: 'end' }))
  .or([':INIT', oneOf('C', 'D'), path, '/', constant, '/', optional(words)], ([, type, token, , value, , words]) => {
    const init: Init = { name: token.value, at: locate(token), type: type.kind as Init['type'], value };
    return { kind: 'init', init: words ? { ...init, words } : init };
  })
  .or(
    [':SUBSYS', name, 'AS', name, optional(inParentheses(optional(expressions)))],
    ([first, system, , copy, args]) => {
      return {
        kind: 'copy',
        copy: { system: nameOf(system), copy: nameOf(copy), args: args ?? [], at: locate(first) },
      };
    },
  )
  .or([':DIM', array, '(', expression, optional(after(',', expression)), ')'], ([, token, , rows, columns]) => {
    return { kind: 'dim', dim: { ...nameOf(token), bounds: columns ? [rows, columns] : [rows] } };
  })
  .or([fail], ([fail]) => ({ kind: 'fail', fail }))
  .or([':DMOD', optional(name)], (parts) => ({ kind: 'segment', head: segmentHead(...parts) }))
  .or([':BMOD', optional(name), optional(oncePerCycle)], (parts) => ({ kind: 'segment', head: segmentHead(...parts) }))
  .or([':CMOD', optional(name), optional(periods), optional(oncePerCycle)], ([first, name, periods, once]) => ({
    kind: 'segment',
    head: { ...segmentHead(first, name, once), ...periods },
  }));

/** The grammar, ready for the parser. */
export const modelGrammar = new Grammar(line);
