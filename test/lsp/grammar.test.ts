import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { expect, test } from 'vitest';
import { FUNCTIONS } from '../../harness/model/check/functions.ts';
import { ROUTINES } from '../../harness/model/check/routines.ts';
import { loadProject } from '../../harness/project/load.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { goalLanguage } from '../../harness/goal/syntax/parse.ts';
import { modelLanguage } from '../../harness/model/syntax/language.ts';

const read = (path) => readFileSync(`${PACKAGE_FOLDER}/${path}`, 'utf8');
const { grammars } = JSON.parse(read('harness/lsp/vscode/package.json')).contributes;
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) =>
    JSON.parse(read(`harness/lsp/vscode/${grammars.find((g) => g.scopeName === scope).path}`)),
});
const [goal, model] = [await registry.loadGrammar('source.goal'), await registry.loadGrammar('source.goal-model')];

/** For each line, its pieces with their innermost scope. */
function highlight(grammar, text) {
  let stack = textmate.INITIAL;
  return text.split('\n').map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens.map((token) => ({
      ...token,
      text: line.slice(token.startIndex, token.endIndex),
      scope: token.scopes.at(-1).replace(/\.goal.*/, ''),
    }));
  });
}

const scopeOf = (grammar, text, piece) =>
  highlight(grammar, text)
    .flat()
    .find((token) => token.text === piece)?.scope;

test.each([
  ['verify <a> < <v1:b>;', '<v1:b>', 'variable.other'],
  ['verify <a> < <b>;', '<', 'keyword.operator'],
  ['IF 5.GT.<A>,', '.GT.', 'keyword.operator.comparison'],
  ['PRINT TEXT(Cost: $5; ok); WAIT', 'WAIT', 'keyword.control'],
  ['PRINT TEXT(a (b) WAIT);', ' WAIT', 'string.unquoted'],
  ['LET (P) = (5 SEC);', '(P)', 'variable.parameter'],
  ['LET (P) = (5 SEC);', 'SEC', 'support.type.unit'],
  ['LET (3CERR) = 1;', '(3CERR)', 'variable.parameter'],
  ['APPLY 5 TO <A>;', 'TO', 'keyword.other'],
  ['APPLY 5 GAL/MIN TO <A>;', 'GAL/MIN', 'support.type.unit'],
  ['WAIT (T-0:31);', 'T-0:31', 'constant.numeric.countdown'],
  ['S 10 [HAZ-04] SCRUB;', 'S 10', 'entity.name.label'],
  ['S 10 [HAZ-04] SCRUB;', '[HAZ-04]', 'entity.name.tag'],
  ['PERFORM PROGRAM (RUN FOR);', '(RUN FOR)', 'entity.name.function'],
  ['MAY FAIL <E?:*> EXCEPT EVERY SENSOR;', '<E?:*>', 'variable.other'],
  ['MAY FAIL <A> TO 5 PROBABILITY 0.1;', 'PROBABILITY', 'keyword.other'],
  ['CONFIRM (CLEAR) TEXT(Is it?) THAT <A> IS ON', 'CONFIRM', 'keyword.control'],
  ['FAIL OPERATOR (CLEAR) SKIPS;', 'SKIPS', 'keyword.other'],
  ['$ one\nWAIT $ SCRUB;', 'WAIT ', 'comment.block'],
])('in GOAL, %j has %j as %s', (text, piece, scope) => expect(scopeOf(goal, text, piece)).toBe(scope));

test.each([
  [':subsys valve as v1(cmd);', 'valve', 'entity.name.type'],
  ['X = V1:INIT;', 'V1:INIT', 'variable.other'],
  ['FLOW = 1;', 'FLOW', 'variable.other'],
  ['D = 5.GT.X;', '5', 'constant.numeric'],
  ['.A(1) = 1.E3;', '1.E3', 'constant.numeric'],
  ['.A(1) = XXR;', '.A', 'variable.other.array'],
  ['A = 1; PROP(A, 4, B, 1);', 'PROP', 'support.function'],
  ['DIF [ON] CALL ASRT(.I, .A, 3, 2);', 'ASRT', 'support.function'],
  ['LATE(1, 2) = EARLY;', 'LATE', 'variable.other'],
  [':FAIL POS "costs $5; ok" TO 2;', '"costs $5; ok"', 'string.quoted.double'],
  [':FAIL POS "open" TO 2 THRU 100;', 'THRU', 'keyword.other'],
  [':FAIL POS "seized"; RATE = 1;', 'RATE', 'variable.other'],
  [':CMOD FILL(0.1);', 'FILL', 'entity.name.function'],
])('in a model, %j has %j as %s', (text, piece, scope) => expect(scopeOf(model, text, piece)).toBe(scope));

test('every keyword, function and routine is coloured', () => {
  const keywords = (language, pattern) =>
    [...language.grammar.earley.literals.keys()].filter((word) => pattern.test(word));
  for (const word of keywords(goalLanguage, /^[A-Z]{2,}$/))
    expect(scopeOf(goal, word, word), word).toMatch(/^(keyword|constant)/);
  for (const word of keywords(modelLanguage, /^:/)) expect(scopeOf(model, word, word), word).toMatch(/^keyword/);
  for (const name of [...FUNCTIONS.keys(), ...ROUTINES.keys()])
    expect(scopeOf(model, `${name}(X)`, name)).toBe('support.function');
});

test('the grammars agree with the lexers on our own sources', () => {
  const project = loadProject(PACKAGE_FOLDER, { cache: false });
  const paths = project.files.filter((path) => /\.(goal|model)$/.test(path));
  const expected = {
    variable: /^variable/,
    tag: /^entity.name.tag/,
    countdown: /countdown/,
    comparison: /comparison/,
    array: /array/,
    path: /^variable/,
    ';': /^punctuation/,
    number: /^(constant.numeric|entity.name.label)/,
    name: /^(variable.parameter|entity.name.function)/,
  };
  const wrong = [];
  let compared = 0;
  for (const file of [...paths, 'test/syntax/samples/all.goal', 'test/syntax/samples/all.model']) {
    const [grammar, language] = file.endsWith('.goal') ? [goal, goalLanguage] : [model, modelLanguage];
    const text = read(file);
    const lines = highlight(grammar, text);
    const scanner = language.scan({ file, text });
    for (let token = scanner.next(); token; token = scanner.next()) {
      if (!expected[token.kind]) continue;
      const { scope } = lines[token.line - 1].find(({ endIndex }) => endIndex >= token.column);
      if (!expected[token.kind].test(scope)) wrong.push(`${file}:${token.line} ${token.value} is ${scope}`);
      compared++;
    }
  }
  expect(wrong).toEqual([]);
  expect(compared).toBeGreaterThan(1000);
});
