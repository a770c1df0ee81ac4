import fc from 'fast-check';
import type { Text } from './expressions.ts';

const FORMS = [
  'a & b',
  'a + b',
  '-(a & b)',
  '-(a + b)',
  '-a',
  'a',
  'a .NE. b',
  'a & -b + c',
  'a & b & c',
  'a .EQ. b',
  'a & ON',
];
const OUTSIDE = ['D0', 'E0', 'D1', 'E2'];

/**
 * A net of plain gates, `G0`, `G1`, ..., in layers, each of which reads the two before it. A segment counts its own
 * runs, to show any glitch.
 */
export function gateNets(feedback: boolean, most: number): Text {
  const gate = fc.noBias(fc.tuple(fc.nat(FORMS.length - 1), fc.nat(999), fc.nat(999), fc.nat(999)));
  const nets = fc.record({
    gates: fc.array(gate, { minLength: 1, maxLength: most, size: 'max' }),
    width: fc.integer({ min: 1, max: most / 6 }),
    forms: fc.shuffledSubarray(FORMS, { minLength: 1 }),
    /** The gates whose first wire may come from anywhere. */
    loose: fc.array(fc.nat(most), { maxLength: feedback ? 4 : 0 }),
  });
  return nets.map(({ gates, width, forms, loose }) => {
    const lines = gates.map(([form, ...wires], at) => {
      const source = (letter: string) => {
        const wire = wires['abc'.indexOf(letter)];
        if (letter === 'a' && loose.some((one) => one % gates.length === at)) return `G${wire % gates.length}`;
        const index = at - (at % width) - 1 - (wire % (2 * width));
        return index < 0 ? OUTSIDE[wire % OUTSIDE.length] : `G${index}`;
      };
      return `G${at} = ${forms[form % forms.length].replace(/[abc]/g, source)};`;
    });
    const [middle, last] = [gates.length >> 1, gates.length - 1];
    return [':DMOD NET;', ...lines, ':BMOD COUNT;', `B6 = B6 + LFS(G${last} & G${middle}, 1, 100);`].join('\n');
  });
}

/** Relays of one delay, `G1000`, `G1001`, ..., that read each other and the outside, and a segment that counts its runs. */
export function registers(most: number): Text {
  const relay = fc.noBias(fc.tuple(fc.nat(FORMS.length - 1), fc.nat(999), fc.nat(999), fc.nat(999)));
  const parts = fc.record({
    relays: fc.array(relay, { minLength: 30, maxLength: most, size: 'max' }),
    delay: fc.constantFrom(0.25, 0.25, 0.5, 1, 15.75, 16),
    forms: fc.shuffledSubarray(FORMS, { minLength: 1 }),
  });
  return parts.map(({ relays, delay, forms }) => {
    const name = (at: number) => `G${1000 + (at % relays.length)}`;
    const lines = relays.map(([form, ...wires], at) => {
      const source = (letter: string) => {
        const wire = wires['abc'.indexOf(letter)];
        return wire % 8 === 0 ? OUTSIDE[(wire >> 3) % OUTSIDE.length] : name(wire);
      };
      return `${name(at)}(${delay}, ${delay}) = ${forms[form % forms.length].replace(/[abc]/g, source)};`;
    });
    const gates = relays.map(
      ([, first, second], at) => `G${2000 + at} = ${name(first)} .NE. ${at ? `G${2000 + (second % at)}` : 'D0'};`,
    );
    const count = `A6 = A6 + LFS(${name(3)} & G${2000 + relays.length - 1}, 1, 100);`;
    return [':DMOD REGISTER;', ...lines, ...gates, ':BMOD COUNT;', count].join('\n');
  });
}
