import fc from 'fast-check';
import { numbers, pick, text, weighted, type Text } from './expressions.ts';
import { gateNets, registers } from './gates.ts';
import { lags, listener, processLoops, twins } from './loops.ts';
import { ARRAYS, segments } from './segments.ts';

export interface Style {
  /** Segments may read what later ones assign. */
  readonly feedback: boolean;
  /** Segments may share arrays and assign one another's variables. */
  readonly shares: boolean;
  /** Hundreds of copies and gates, where there would be a few. */
  readonly large?: boolean;
}

/** A plant in pieces, so that a test can put them together in another order. */
export interface RandomPlant {
  readonly cycle: string;
  readonly initials: readonly number[];
  readonly segments: readonly { readonly system: string; readonly text: string }[];
  readonly part: { readonly segments: readonly string[]; readonly copies: readonly string[] } | null;
}

const RANKS = [1, 2, 3, 4, 5];
const PART_RANKS = [7, 8, 9];
const SYSTEMS = ['ALPHA', 'MID', 'ZULU'];
const delay = weighted([12, pick('0.25 0.5 0.3 1 2.5')], [1, pick('16 64 70')]);
const period = weighted([12, pick('0.25 0.5 0.3 1 4')], [1, pick('16 64 70')]);

/** Rank 0 is the plant's commands. */
function variables(letters: string, before: number[], own: number, later: number[]): Text {
  const of = (ranks: number[]) => fc.constantFrom(...ranks.flatMap((rank) => [...letters].map((one) => one + rank)));
  return weighted([8, of(before)], [1, of([own])], [later.length ? 3 : 0, of(later.length ? later : [own])]);
}

function segmentOf(rank: number, ranks: number[], style: Style, inPart: boolean): Text {
  const before = [0, ...ranks.filter((other) => other < rank)];
  const later = style.feedback ? ranks.filter((other) => other > rank) : [];
  const orParameter = (usual: Text, name: string) => (inPart ? weighted([2, usual], [1, pick(name)]) : usual);
  return segments({
    rank,
    shares: style.shares,
    continuous: orParameter(variables('AB', before, rank, later), 'LEVEL'),
    discrete: orParameter(variables('DE', before, rank, later), 'SWITCH'),
    constant: orParameter(numbers, 'GAIN'),
    delay: orParameter(delay, 'LAG'),
    period: orParameter(period, 'PERIOD'),
  });
}

/** A copy's arguments. `@` is the copy before it. */
const copy = text`${pick('A0 B0 A1 B2 @:A7 @:B8 2')}, ${pick('D0 E0 D1 E2 @:D7 @:E8 ON')}, ${numbers}, ${delay}, ${period}`;

/** Copies of one template, side by side or in a chain, with constants of their own. */
function parts(style: Style) {
  const anySegments = fc
    .tuple(...PART_RANKS.map((rank) => fc.option(segmentOf(rank, PART_RANKS, style, true), { freq: 4 })))
    .map((all) => all.filter((one) => one !== null));
  return fc.record({
    segments: weighted([1, anySegments], [Number(style.feedback), processLoops]),
    copies: fc.oneof(
      fc.array(copy, { minLength: 1, maxLength: 6 }),
      fc.array(copy, { maxLength: style.large ? 150 : 20, size: 'max' }),
    ),
  });
}

const start = { cycle: pick('0.25 0.125 0.05'), initials: fc.array(fc.nat(3), { minLength: 1, maxLength: 7 }) };

export function plants(style: Style): fc.Arbitrary<RandomPlant> {
  const placed = (segment: Text, freq: number) =>
    fc.option(fc.record({ system: fc.constantFrom(...SYSTEMS), text: segment }), { freq });
  return fc.record({
    ...start,
    segments: fc
      .tuple(
        ...RANKS.map((rank) => placed(segmentOf(rank, RANKS, style, false), 4)),
        placed(gateNets(style.feedback, style.large ? 600 : 24), 2),
      )
      .map((all) => all.filter((one) => one !== null)),
    part: fc.option(parts(style), { freq: 2 }),
  });
}

export const anyPlant = fc.oneof(
  plants({ feedback: false, shares: false }),
  plants({ feedback: false, shares: true }),
  plants({ feedback: true, shares: false }),
  plants({ feedback: true, shares: true }),
);

/** Each of the following kinds is meant for one optimisation, which a plant of every kind would seldom get. */
export const loopPlants: fc.Arbitrary<RandomPlant> = fc.record({
  ...start,
  segments: fc.constant([]),
  part: fc.record({ segments: processLoops, copies: fc.array(copy, { minLength: 1, maxLength: 5 }) }),
});

/** Copies that are side by side take their fast paths in SIMD batches, and the more so if they have one `T`. */
export const batchPlants: fc.Arbitrary<RandomPlant> = fc.record({
  ...start,
  segments: fc.constant([]),
  part: fc.record({
    segments: fc.tuple(fc.oneof(processLoops, fc.tuple(lags), twins), listener).map((parts) => parts.flat()),
    copies: fc
      .tuple(
        fc.oneof(
          period.map((one) => fc.constant(one)),
          fc.constant(fc.constant('0.75')),
          fc.constant(period),
        ),
        fc.constantFrom(16, 16, 16, 150),
      )
      .chain(([periods, maxLength]) =>
        fc.array(text`${pick('A0 B0 2')}, ${pick('D0 E0 ON')}, ${numbers}, ${delay}, ${periods}`, {
          minLength: 4,
          maxLength,
          size: 'max',
        }),
      ),
  }),
});

/** Enough copies of one `T` for a structure-of-arrays loop. Another segment changes their inputs, and may break a rule. */
export const soaLoopPlants: fc.Arbitrary<RandomPlant> = fc.record({
  ...start,
  segments: fc.tuple(
    fc.record({
      system: fc.constantFrom(...SYSTEMS),
      text: text`:CMOD(${pick('0.25 0.5 4')}); CALL INTGRL(A2, 1); :BMOD; B1 = INT(A2 / ${pick('3 7 100')});
        :DMOD; E1(2.5, 4) = -E1; :BMOD; B2 = SQRT(${pick('6 11 1E9 1E9')} - A2) + B1;`,
    }),
  ),
  part: fc.record({
    segments: fc.oneof(processLoops, fc.tuple(lags), twins),
    copies: pick('0.25 0.5 0.75').chain((one) =>
      fc.array(text`${pick('A0 B1 2')}, ${pick('D0 E1 ON ON')}, ${numbers}, ${delay}, ${fc.constant(one)}`, {
        minLength: 8,
        maxLength: 14,
      }),
    ),
  }),
});

export const gatePlants: fc.Arbitrary<RandomPlant> = fc.record({
  ...start,
  segments: fc.tuple(fc.record({ system: pick('ALPHA'), text: fc.oneof(gateNets(false, 120), gateNets(true, 120)) })),
  part: fc.constant(null),
});

export const registerPlants: fc.Arbitrary<RandomPlant> = fc.record({
  ...start,
  segments: fc.tuple(
    fc.record({ system: pick('ALPHA'), text: fc.oneof(registers(70), registers(70), registers(300)) }),
  ),
  part: fc.constant(null),
});

/** The text of the plant's files: one for each system. Only the names that are used are declared. */
export function filesOf(plant: RandomPlant): string[] {
  const copies = (plant.part?.copies ?? []).map((args, at) => {
    const chained = args.replace(/@:(\w)(\d)/g, (_, letter, rank) =>
      at ? `K${at - 1}:${letter}${rank}` : `${letter}0`,
    );
    return `:SUBSYS PART AS K${at}(${chained});`;
  });
  const part = plant.part?.segments ?? [];
  const everything = ['A0 D0', ...plant.segments.map((segment) => segment.text), ...part, ...copies].join('\n');
  const used = [...new Set(everything.match(/\b([ABDE]\d|G\d+)\b/g))].sort();
  const declare = (name: string) => {
    const initial = plant.initials[(name.charCodeAt(0) + Number(name.slice(1))) % plant.initials.length];
    return /[AB]/.test(name) ? `:INIT C ${name} /${initial}/;` : `:INIT D ${name} /${initial % 2}/;`;
  };
  const isOfPart = (name: string) => /^[ABDE][789]$/.test(name);
  const system = (title: string, head: string[], body: readonly string[]) => {
    const arrays = Object.entries(ARRAYS).filter(([name]) => new RegExp(`\\.${name}[(,)]`).test(body.join()));
    const dims = arrays.map(([name, bounds]) => `:DIM .${name}(${bounds});`);
    const lines = [
      `DATABANK RANDOM (${plant.cycle}); :SYS ${title};`,
      [...head, ...dims].join(' '),
      ...body,
      ':SYSEND;',
    ];
    return lines.filter(Boolean).join('\n');
  };
  const template = system('PART(LEVEL, SWITCH, GAIN, LAG, PERIOD)', used.filter(isOfPart).map(declare), part);
  const inSystem = (name: string) => plant.segments.filter((one) => one.system === name).map((one) => one.text);
  return [
    system('MAIN', [...used.filter((name) => !isOfPart(name)).map(declare), ...copies], []),
    ...SYSTEMS.filter((name) => inSystem(name).length).map((name) => system(name, [], inSystem(name))),
    ...(copies.length ? [template] : []),
  ];
}
