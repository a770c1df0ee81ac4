// Lists the routines of the model language, and checks their calls.
import { constantOutOfRange, limitsCrossed } from '../../core/diagnostics/models.ts';
import { MAX_PROP_TAPS } from '../../core/limits.ts';
import type { Location } from '../../core/location.ts';
import type { Expression } from '../syntax/tree.ts';
import { isExpression } from '../syntax/walk.ts';
import { ASRT, FLOW } from './array-routines.ts';
import type { Call, Routine } from './call.ts';
import { DELAY, requireNumber, SOME_TIME, wholeNumbers } from './constants.ts';
import { asNumber } from './expressions.ts';
import { type Guess, isDefinite } from './guess.ts';
import type { Instance } from './instance.ts';
import type { ModelExpression, ModelStatement, Scalar } from './plant.ts';
import { compareText } from './report.ts';
import { constantValue } from './walk.ts';

const BUFFER_SIZE = wholeNumbers(0, Infinity, 'Any size will do: the buffer grows if the delay needs it.');
const HIGHEST_BIT = 31;

/** Makes a timer relay, or a plain assignment if both delays are 0. */
export function delayed(
  { at, target, value }: { at: Location; target: Scalar | undefined; value: ModelExpression | undefined },
  delays: readonly Expression[],
  instance: Instance,
): ModelStatement | undefined {
  const [onDelay = 0, offDelay = 0] = delays.map((delay) => requireNumber(delay, instance, 'A delay', DELAY));
  if (!target || !value) return undefined;
  if (onDelay === 0 && offDelay === 0) return { kind: 'assign', at, target, value };
  return { kind: 'relay', at, target, value, onDelay, offDelay };
}

function limitMonitor(call: Call): ModelStatement | undefined {
  const target = call.target(0, 'D')?.node;
  const [x, low, high] = [call.value(1), call.value(2), call.value(3)];
  const tail = call.args.slice(4);
  const last = tail.at(-1);
  if (last?.kind === 'delays') tail.splice(-1, 1, last.on, last.off);
  const word = tail[0]?.kind === 'name' ? tail[0].name : '';
  // A template may have a delay as a parameter called IN or OUT.
  const isDelay = tail.length === 2 && call.context.instance.binding(word) !== undefined;
  const sense = (word === 'IN' || word === 'OUT') && !isDelay && tail.shift() ? word : 'IN';
  if ((tail.length !== 0 && tail.length !== 2) || !tail.every(isExpression)) {
    return call.refuse(call.args[4]!.at, 'takes IN or OUT after its limits, and then two delays or none');
  }
  if (!x || !low || !high) return undefined;

  call.expressions.refuseIfEmpty(call.routine, low, high);
  const inside = { kind: 'inside', x, low, high } as const;
  const value = sense === 'OUT' ? ({ kind: 'not', operand: inside } as const) : inside;
  return delayed({ at: call.at, target, value }, tail, call.context.instance);
}

function integral(call: Call): ModelStatement | undefined {
  const target = call.target(0, 'C')?.node;
  const rate = call.value(1);
  const options: Partial<Record<'DELTA' | 'LOW' | 'HI', ModelExpression>> = {};
  for (const option of call.args.slice(2)) {
    if (option.kind !== 'keyword') {
      call.refuse(option.at, 'takes only DELTA=, LOW= and HI= after its rate');
      break;
    }
    const { name, at } = option;
    const value = call.expressions.check(option.value, 'C', name);
    if (name !== 'DELTA' && name !== 'LOW' && name !== 'HI') call.refuse(at, `has no argument ${name}`);
    else if (options[name]) call.refuse(at, `has ${name} twice`);
    else options[name] = value;
  }

  const { DELTA: delta, LOW: low, HI: high } = options;
  const [least = NaN, most = NaN] = [low && constantValue(low), high && constantValue(high)];
  if (least > most) call.context.instance.complain(limitsCrossed(call.at, least, most));
  return target && rate && { kind: 'integrate', at: call.at, target, rate, delta, low, high };
}

function update(call: Call): ModelStatement | undefined {
  const [target, value, tolerance] = [call.target(0, 'C')?.node, call.value(1), call.value(2)];
  return target && value && tolerance && { kind: 'update', at: call.at, target, value, tolerance };
}

function propagation(call: Call): ModelStatement | undefined {
  if (call.args.length % 2) return call.refuse(call.routine.at, 'needs a size, and a delay for each tap');
  const source = call.expression(0);
  call.number(1, 'The size of PROP', BUFFER_SIZE);
  const guess = source ? call.context.guess(source) : 'unknown';
  let type = isDefinite(guess) ? guess : undefined;

  const taps = [];
  for (let i = 2; i < call.args.length; i += 2) {
    const target = call.target(i, type);
    const delay = call.number(i + 1, 'A PROP delay', SOME_TIME);
    type ??= target?.type;
    if (target && delay !== undefined) taps.push({ target: target.node, delay });
  }
  return source && { kind: 'propagate', at: call.at, value: call.expressions.check(source, type, 'PROP'), taps };
}

function decode(call: Call): ModelStatement | undefined {
  const [target, bit, word] = [call.target(0), call.value(1), call.value(2)];
  const place = (bit && constantValue(bit)) ?? 0;
  if (!(place >= 0 && place < HIGHEST_BIT + 1)) {
    const [range, advice] = [`from 0 to ${HIGHEST_BIT}`, 'The bit comes before the value, and bit 0 is the lowest.'];
    call.context.instance.complain(constantOutOfRange(call.args[1]!.at, 'The bit of DECODE', place, range, advice));
  }
  if (!target || !bit || !word) return undefined;
  const value = { kind: 'bit', bit, word } as const;
  return { kind: 'assign', at: call.at, target: target.node, value: target.type === 'D' ? value : asNumber(value) };
}

const assignsFirst =
  (type: Guess): Routine['targets'] =>
  ([first]) => [[first, type]];

const tapsOf: Routine['targets'] = (args) =>
  args.flatMap((tap, index) =>
    index >= 2 && index % 2 === 0 ? [[tap, isExpression(args[0]) ? args[0] : 'unknown']] : [],
  );

/**
 * The routines, under the kind of statement that each becomes. So a new kind cannot be left with no way to write it.
 */
const ROUTINES_BY_KIND: Record<ModelStatement['kind'], Record<string, Routine>> = {
  assign: {
    DECODE: {
      least: 3,
      most: 3,
      synopsis: 'DECODE(Y, bit, value)',
      needsPeriod: false,
      targets: assignsFirst('either'),
      check: decode,
    },
  },
  relay: {
    DLM: {
      least: 4,
      most: 7,
      synopsis: 'DLM(D, X, low, high [, IN or OUT] [, on, off])',
      needsPeriod: false,
      targets: assignsFirst('D'),
      check: limitMonitor,
    },
  },
  integrate: {
    INTGRL: {
      least: 2,
      most: 5,
      synopsis: 'INTGRL(X, rate [, DELTA=d] [, LOW=l] [, HI=h])',
      needsPeriod: true,
      targets: assignsFirst('C'),
      check: integral,
    },
  },
  update: {
    UPDATE: {
      least: 3,
      most: 3,
      synopsis: 'UPDATE(X, value, tolerance)',
      needsPeriod: true,
      targets: assignsFirst('C'),
      check: update,
    },
  },
  propagate: {
    PROP: {
      least: 4,
      most: 2 + 2 * MAX_PROP_TAPS,
      synopsis: `PROP(value, size, Y1, delay1, ...), with 1 to ${MAX_PROP_TAPS} taps`,
      needsPeriod: false,
      targets: tapsOf,
      check: propagation,
    },
  },
  sort: { ASRT },
  flow: { FLOW },
  // These have a syntax of their own.
  if: {},
  jump: {},
  label: {},
};

/** All the routines, in the order of their names. */
export const ROUTINES: ReadonlyMap<string, Routine> = new Map(
  Object.values(ROUTINES_BY_KIND)
    .flatMap((routines) => Object.entries(routines))
    .sort(([left], [right]) => compareText(left, right)),
);
