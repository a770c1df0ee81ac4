import fc from 'fast-check';
import { expressions, pick, text, weighted, type Scope, type Text } from './expressions.ts';

/** A segment assigns the continuous `A` and `B` and the discrete `D` and `E` of its own rank, as in `A3`. */
export interface SegmentScope extends Scope {
  readonly rank: number;
  readonly delay: Text;
  readonly period: Text;
  /** Whether it may use its system's arrays, and assign, under `DIF`, what other segments assign. */
  readonly shares: boolean;
}

export const ARRAYS = { V: '3', I: '3', M: '2, 2', G: '4, 5', HP: '4, 5', P: '4', Q: '4, 5' };

const list = (item: Text, most: number) => fc.array(item, { minLength: 1, maxLength: most });
const maybe = (part: Text) => fc.oneof({ withCrossShrink: true }, fc.constant(''), part);

export function segments(scope: SegmentScope): Text {
  const [a, b, d, e] = ['A', 'B', 'D', 'E'].map((letter) => letter + scope.rank);
  const { delay, period } = scope;
  const shared = Number(scope.shares);

  const index = weighted([6, pick('1 2 3')], [2, text`1 + MOD(ABS(${scope.continuous}), 3)`]);
  const element = weighted(
    [30, text`.V(${index})`],
    [10, text`.V(MAX(1, .I(${index})))`],
    [10, text`.M(${pick('1 2')}, ${pick('1 2.5')})`],
    [1, text`.V(2 + ${scope.continuous} / 4)`],
  );
  const { continuous: c, discrete: test } = expressions({
    ...scope,
    continuous: weighted([12, scope.continuous], [1, pick('XXC')], [shared, element]),
    discrete: weighted([12, scope.discrete], [1, pick('XXD')]),
  });
  const [number, state] = [pick(`${a} ${b} ${a} ${b} XXC`), pick(`${d} ${e} ${d} ${e} XXD`)];

  const simple = weighted(
    [12, text`${number} = ${c};`],
    [8, text`${state} = ${test};`],
    [3, fc.constantFrom(`${b} = ${b} + 1;`, `XXC = MIN(XXC + 1, 9); ${b} = XXC;`)],
    [1, text`CALL DLM(${state}, ${scope.continuous}, 1, 3${maybe(pick(',IN ,OUT'))});`],
    [1, text`DECODE(${pick(`${a} ${d}`)}, ${pick('0 1 2 31')}, MOD(ABS(${c}), 64));`],
    [4 * shared, text`${element} = ${c};`],
    [shared, text`CALL ASRT(.I, .V, ${pick('3 2')}, 2);`],
  );
  const flow = text`.P(3) = ${c}; .G(3,1) = LFS(${test}, 2, 0); .G(1,2) = ABS(${c}); .G(2,4) = ${pick('1 0')};
.HP(1,2) = ${pick('0 4')}; CALL FLOW(4, 2, .G, .HP, .P, .Q); ${a} = ${pick('.P(1) .P(2) .Q(1,2)')};`;
  const untimed = weighted(
    [12, simple],
    [3, text`DIF [${test}] ${simple}`],
    [2 * shared, text`DIF [${test}] ${fc.oneof(text`${pick('A1 B2 A3')} = ${c};`, text`${pick('D1 E2')} = ${test};`)}`],
    [1, text`DIF [${test}] GO TO #;\n${simple}\n# CONTINUE;`],
    [1, text`DIF [${test}] GO TO #;\n${simple}\nGO TO #0;\n# CONTINUE;\n${simple}\n#0 CONTINUE;`],
    [shared, flow],
  );

  const delayOrNone = weighted([3, delay], [1, pick('0')]);
  const relay = (target: string) => text`${target}(${delayOrNone}, ${delayOrNone}) = ${test};`;
  const timedInAny = weighted(
    [2, relay(d)],
    [2, relay(e)],
    [1, text`CALL DLM(${d}, ${scope.continuous}, 1, 3, ${pick('IN OUT')}, ${delayOrNone}, ${delayOrNone});`],
    [1, text`CALL PROP(${c}, 4, ${a}, ${delay}${maybe(text`, ${b}, ${delay}`)});`],
    [1, text`CALL PROP(${test}, 4, ${e}, ${delay});`],
  );
  const low = weighted([8, pick('0 -2')], [3, text`MIN(${c}, 2)`], [1, scope.continuous]);
  const high = weighted([8, pick('2 6')], [3, text`MAX(${c}, 2)`]);
  const keywords = text`${maybe(text`, DELTA=${pick('0.01 0.3')}`)}${maybe(text`, LOW=${low}`)}${maybe(text`, HI=${high}`)}`;
  const physical = (x: string) =>
    weighted(
      [2, text`CALL INTGRL(${x}, ${fc.oneof(c, text`${c} - ${x}`)}${keywords});`],
      [1, text`CALL UPDATE(${x}, ${fc.oneof(c, text`(${x} + ${c}) / 2`)}, ${pick('0 0.01 0.5')});`],
    );

  const once = weighted([4, fc.constant('')], [1, pick(',1')]);
  const gates = list(weighted([2, text`@ = ${test.filter(isPlain)};`], [1, relay('@').filter(isPlain)]), 2);
  const noisy = text`${number} = ${c} + NOISE(${pick('0.5 2')});`;
  const inCmod = weighted([8, untimed], [2, timedInAny], [4, physical(a)], [2, physical(b)], [1, noisy]);
  return weighted(
    [3, text`:BMOD S${once};\n${list(weighted([4, untimed], [1, timedInAny]), 4).map(body)}`],
    [5, text`:CMOD S${maybe(text`(${period})`)}${once};\n${list(inCmod, 4).map(body)}`],
    [2, gates.map((lines) => [':DMOD S;', ...lines.map((line, at) => line.replace('@', [d, e][at]))].join('\n'))],
  ).map((segment) => segment.replace(' S', ` S${scope.rank}`));
}

const isPlain = (line: string) => !line.includes('XX');

/** Numbers the labels, types the locals, and drops a statement that would keep time for a variable that another does. */
function body(statements: string[]): string {
  const taken = new Set<string>();
  const lines = statements.flatMap((statement, at) => {
    const targets = timedTargets(statement);
    if (targets.some((target) => taken.has(target))) return [];
    if (mayFollowIntegral(statement, statements)) return [];
    for (const target of targets) taken.add(target);
    return statement.replaceAll('#', String(at + 1));
  });
  if (lines.some((line) => line.includes('XXC'))) lines.unshift('DIF [OFF] XXC = 0.5;');
  if (lines.some((line) => line.includes('XXD'))) lines.unshift('DIF [OFF] XXD = ON;');
  return lines.join('\n');
}

/** An UPDATE must not read an integral of its own segment, even by way of what the segment assigns. */
function mayFollowIntegral(statement: string, segment: readonly string[]): boolean {
  if (!statement.startsWith('CALL UPDATE') || !segment.some((other) => other.startsWith('CALL INTGRL'))) return false;
  const assigned = segment.flatMap((other) => other.match(/\w+(?= = )|(?<=(?:INTGRL|DECODE|DLM)\()\w+/g) ?? []);
  return assigned.some((name) => statement.includes(name));
}

function timedTargets(statement: string): string[] {
  if (statement.startsWith('CALL PROP')) return statement.slice(statement.lastIndexOf(', 4, ')).match(/[A-E]\d/g)!;
  return /^(?:CALL (?:INTGRL|UPDATE|DLM)\(|(?=[DE]\d\())([A-E]\d)/.exec(statement)?.slice(1) ?? [];
}
