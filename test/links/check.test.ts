import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseJson } from '../../harness/project/links/json.ts';
import { loadProject } from '../../harness/project/load.ts';
import { briefly, check, folderOf, projectOf } from '../support/project.ts';
import { program, rover, TRIP } from './rig.ts';

const withLine = (line: string) => ({ ...rover(), 'drive.link.json': `{ "command": ["node"],\n${line}\n}` });

it('a good link has no diagnostic', () => expect(check(rover())).toEqual([]));

it.each([
  ['"fast": {"every": 0.05, "send": ["ENCODR"]}', 'link-unknown-variable', 'Did you mean ENCODER?'],
  ['"fast": {"every": 0.05, "receive": ["CDT"]}', 'link-unknown-variable', 'CDT'],
  ['"fast": {"every": 0.05, "send": ["PWM", "pwm"]}', 'link-repeated-variable', 'PWM'],
  ['"fast": {"every": 0.01}', 'link-period-too-short', '0.05 s'],
  ['"fast": {"every": 0}', 'link-shape', '"fast.every" cannot have this value'],
  ['"slow": {"every": "1 s"}', 'link-shape', 'seconds above 0'],
  ['"slow": {"send": []}', 'link-shape', '"slow.every" is missing'],
  ['"slow": {"every": 1, "recieve": []}', 'link-shape', 'Did you mean "receive"?'],
  ['"timeout": 1e999', 'link-shape', 'timeout'],
  ['"version": 2', 'link-shape', 'It takes 1'],
  ['"__proto__": {}', 'link-shape', 'no key "__proto__"'],
  ['"interrupts": ["PWM"]', 'link-continuous-interrupt', 'PWM'],
  ['"files": ["absent.c"]', 'link-file-missing', 'absent.c'],
  ['"files": ["../drive.cjs"]', 'link-file-missing', 'not in the project'],
  ['"files": ["/drive.cjs"]', 'link-file-missing', 'not in the project'],
  ['"command": []', 'link-syntax', 'given twice'],
  ['"files": ["drive.cjs",]', 'link-syntax', 'expected a value, but found ]'],
  ['// a comment', 'link-syntax', 'expected a key'],
  ['"timeout": 1 "files": []', 'link-syntax', 'expected a comma'],
  ['"files": ["a\\q"]', 'link-syntax', 'but found "a\\q"'],
  ['"timeout": 01', 'link-syntax', 'but found 1'],
  ['"__proto__": {}', 'link-shape', '__proto__'],
  ['\u00a0"files":\u00a0["a\u00a0b.c"]', 'link-file-missing', 'a\u00a0b.c'],
  [`"files": ${'['.repeat(1e5)}`, 'link-syntax', 'nested'],
])('%#: an error at its line, and nothing runs', (line, code, words) => {
  const project = projectOf(withLine(line));
  const found = project.check();
  expect(briefly(found)).toEqual([`error ${code} drive.link.json:2`]);
  expect(`${found[0].message} ${found[0].hint}`).toContain(words);
  expect(project.prepare({ file: 'trip.test.goal' })).toEqual({ program: undefined, diagnostics: found });
});

it.each([
  ['"fast": {"every": 0.12}', 'link-period-rounded'],
  ['"fast": {"every": 1, "receive": ["ECHO"]}', 'link-sets-computed'],
  ['"fast": {"every": 1, "send": ["POSITION"]}', 'link-reads-truth'],
])('%s gets a warning', (line, code) => {
  const files = { ...withLine(line), 'rover.csv': 'name,type,role\nPOSITION,C,physical\n' };
  expect(briefly(check(files))).toEqual([`warning ${code} drive.link.json:2`]);
});

it.each(['', '[]', '{}', '{"command": "node drive.cjs"}', '{"command": [""]}', '{"command": ["a\\u0000"]}'])(
  'the link file %j is an error even if nothing attaches it',
  (text) => {
    expect(briefly(check({ ...rover(), 'spare.link.json': text }))).toEqual([
      expect.stringMatching(/^error link-\w+ spare.link.json:1$/),
    ]);
  },
);

it("a period is held against the program's own cycle", () => {
  const files = { ...withLine('"fast": {"every": 0.01}'), 'trip.test.goal': program(TRIP, 'CYCLE 10 MSEC;') };
  expect(check(files)).toEqual([]);
});

it('two links may not share a name, and should not share an output', () => {
  const twin = JSON.stringify({ command: ['node'], slow: { every: 1, receive: ['PWM'] } });
  expect(briefly(check({ ...rover(), 'old/Drive.link.json': twin }))).toContain(
    'error ambiguous-file drive.link.json:1',
  );
  const files = { ...rover(), 'b.link.json': twin, 'trip.test.goal': program(TRIP, 'ATTACH (B);') };
  expect(briefly(check(files))).toEqual(['warning link-shared-output b.link.json:1']);
});

it("a link's files count as sources", () => {
  const hashWith = (body) => loadProject(folderOf(rover(body)), { cache: false }).hash;
  expect(hashWith('1')).toBe(hashWith('1'));
  expect(hashWith('1')).not.toBe(hashWith('2'));
});

it('reads what JSON.parse reads', () => {
  fc.assert(
    fc.property(fc.json({ maxDepth: 5 }), (text) => void expect(parseJson('f', text).value).toEqual(JSON.parse(text))),
    { seed: 1, numRuns: 300 },
  );
});
