// Projects on either side of each limit. All have the plant P, and a program in t.goal.
import { times } from '../support/text.ts';

const wrap = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);

/** The body starts on line 2. */
export const model = (body, templates = '') => ({
  'p.model': `DATABANK P; :SYS P; :INIT C A /1/; :INIT C X /0/; :INIT D B /1/; :INIT D Y /0/;\n${body}\n:SYSEND;\n${templates}`,
});
export const program = (body, others = '') => ({ 't.goal': `BEGIN PROGRAM (T);\n${body}\nEND PROGRAM;\n${others}` });
export const projectWith = (files) => ({ ...model(''), ...program('WAIT 1 SEC;'), ...files });

const sequences = (depth) => program(wrap('BEGIN SEQUENCE;\n', 'APPLY 7 TO <X>;', 'END SEQUENCE;\n', depth));
const arrays = (count) => model(times(count, (i) => `:DIM .A${100 + i}(1024, 1024);`));

function copies(depth, width) {
  const level = (n) => Array.from({ length: width }, (_, i) => `:SUBSYS T${n} AS C${i};`).join(' ');
  return model(
    level(0),
    times(depth, (n) => `:SYS T${n}(); ${n + 1 < depth ? level(n + 1) : ':INIT C Z /7/;'} :SYSEND;`),
  );
}

/** A pipe of like links from 0 to 100. */
function network(nodes) {
  const dims = ['G', 'HP', 'Q'].map((name) => `:DIM .${name}(${nodes}, ${nodes});`).join(' ');
  const links = Array.from({ length: nodes - 2 }, (_, i) => `.G(${i + 1}, ${i + 2}) = 1;`).join(' ');
  const ends = `.G(1, ${nodes}) = 1; .P(${nodes}) = 100;`;
  return model(
    `${dims} :DIM .P(${nodes}); :BMOD; ${links} ${ends} FLOW(${nodes}, ${nodes - 2}, .G, .HP, .P, .Q); X = .P(1);`,
  );
}

/** What it is, its files, and the place and the words of the refusal. */
export const PAST = [
  ['a source file', () => ({ 'big.model': Buffer.alloc(2 ** 26 + 1, ' ') }), 'big.model:1', '64 MB'],
  ['the tokens of a statement', () => model(`:BMOD; X = 1${'+A'.repeat(10_000)};`), 'p.model:2', '20,000 tokens'],
  ['the length of a name', () => model(`:BMOD; X = ${'N'.repeat(1e6)};`), 'p.model:2', '1,000,000 characters'],
  ['the length of a text', () => program(`PRINT TEXT(${'x '.repeat(5e5)});`), 't.goal:2', '1,000,000 characters'],
  ['the length of a row', () => ({ 'p.csv': `name,type\nZ,C${',x'.repeat(5e5)}` }), 'p.csv:2', '1,000,000 characters'],
  ['parentheses', () => model(`:BMOD; X = ${wrap('(', '1', ')', 101)};`), 'p.model:2', '100 levels'],
  ['sequences', () => sequences(100_000), 't.goal:102', '100 levels'],
  ['the nesting of copies', () => copies(33, 1), 'p.model:35', '32'],
  ['the statements of copies', () => copies(30, 10), 'p.model:2', '2,000,000 statements'],
  ['the state', () => arrays(32), 'p.model:33', '256 MB'],
  ['a delay', () => model(':CMOD; PROP(A, 10, X, 5000.05);'), 'p.model:2', '100,000 cycles'],
  ['a network', () => network(257), 'p.model:2', '256'],
  ['the errors of a file', () => model(`:BMOD; ${times(150, (i) => `X = N${i};`)}`), 'p.model:102', 'limit of 100'],
  ['a binary file', () => ({ 'p.model': Uint8Array.from({ length: 1e6 }, (_, i) => i * 7919) }), 'p.model:1', 'binary'],
];

/** What it is, its files, and the values at the end of its run. */
export const INSIDE = [
  ['a sum', () => model(`:BMOD; X = 1${'+A'.repeat(9998)};`), { X: 9999 }],
  ['a rate', () => model(`:CMOD; INTGRL(X, 1${'+A'.repeat(9899)});`), { X: 9900 }],
  ['a gate', () => model(`:DMOD; Y = B${'&B'.repeat(9998)};`), { Y: true }],
  ['a chain of comparisons', () => model(`:BMOD; Y = A.GT.0${'.EQ.B'.repeat(9990)};`), { Y: true }],
  ['powers', () => model(`:BMOD; X = 7${'**A'.repeat(1000)};`), { X: 7 }],
  ['squares', () => model(`:BMOD; X = ${wrap('(', 'A', '**2)', 100)};`), { X: 1 }],
  ['a formula', () => program(`APPLY 1${' + <A>'.repeat(1000)} TO <X>;`), { X: 1001 }],
  ['a condition', () => program(`ALWAYS ${'NOT '.repeat(1000)}<A> = 1; WAIT 1 SEC;`), { ELAPSED: 1 }],
  ['sequences', () => sequences(100), { X: 7 }],
  ['the nesting of copies', () => copies(32, 1), { [`${'C0:'.repeat(32)}Z`]: 7 }],
  ['the state', () => arrays(31), { ELAPSED: 1 }],
  [
    'a delay',
    () => ({ ...model(':CMOD; PROP(A, 10, X, 5000);'), ...program('WAIT UNTIL <X> = 1;') }),
    { ELAPSED: 5000 },
  ],
  ['a network', () => network(256), { X: (100 * 254) / 255 }],
];
