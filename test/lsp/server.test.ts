// One `goal lsp` process, and a client that talks to it as an editor does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createMessageConnection } from 'vscode-languageserver/node';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { FILES, positionOf } from './project.ts';

vi.setConfig({ testTimeout: 60_000, hookTimeout: 60_000 });

const folder = mkdtempSync(join(tmpdir(), 'goal é '));
const [TANK, GATE, BANK, FILL, RUN] = [
  'models/tank.model',
  'models/gate.model',
  'models/tank.csv',
  'procedures/fill.test.goal',
  'procedures/run.goal',
];
const uriOf = (file) => pathToFileURL(join(folder, file)).href;
const shown = new Map();
const logged = [];
let [server, client, version] = [undefined, undefined, 0];

const open = (file, text) =>
  client.sendNotification('textDocument/didOpen', {
    textDocument: { uri: uriOf(file), languageId: 'goal', version: ++version, text },
  });
const close = (file) => client.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
const ask = (method, file, marked, more = {}) =>
  client.sendRequest(`textDocument/${method}`, {
    textDocument: { uri: uriOf(file) },
    position: positionOf(FILES[file], marked),
    ...more,
  });
const textAt = (text, { start, end }) => text.split(/\r?\n/)[start.line].slice(start.character, end.character);
const briefly = (places) =>
  places.map(({ uri, range }) => {
    const path = fileURLToPath(uri);
    return `${path.replace(/.*[\\/]/, '')}:${range.start.line + 1} ${textAt(readFileSync(path, 'utf8'), range)}`;
  });
const expectProblems = (expected) =>
  expect
    .poll(() => [...shown].flatMap(([file, list]) => list.map(({ code }) => `${file} ${code}`)).sort(), {
      timeout: 30_000,
    })
    .toEqual(expected);

beforeAll(async () => {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  server = spawn(process.execPath, ['dist/cli/main.js', 'lsp', '--stdio'], {
    cwd: PACKAGE_FOLDER,
  });
  client = createMessageConnection(server.stdout, server.stdin);
  client.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) =>
    shown.set(relative(folder, fileURLToPath(uri)).replaceAll('\\', '/'), diagnostics),
  );
  client.onNotification('window/logMessage', ({ message }) => logged.push(message));
  client.listen();
  await client.sendRequest('initialize', { processId: null, rootUri: uriOf(''), capabilities: {} });
  await client.sendNotification('initialized', {});
});

afterAll(() => {
  client.dispose();
  server.kill();
  rmSync(folder, { recursive: true, force: true });
});

test.each([
  [FILL, '<le|vel>', ['tank.csv:3 level']],
  [FILL, '<PU|MP>', ['tank.model:3 PUMP']],
  [FILL, '<INLET:TR|AVEL>', ['gate.model:4 TRAVEL']],
  [FILL, '<IN|LET:TRAVEL>', ['tank.model:4 INLET']],
  [FILL, '(run| for)', ['run.goal:1 (RUN FOR)']],
  [FILL, ', (SP|ELL)', ['fill.test.goal:2 (SPELL)']],
  [FILL, '[FI|L-01]', ['requirements.csv:2 FIL-01']],
  [FILL, 'GOTO S 1|0', ['fill.test.goal:3 S 10']],
  [RUN, 'ON <PU|MP>', ['run.goal:1 <PUMP>']],
  [RUN, 'WAIT (SP|ELL)', ['run.goal:1 (SPELL)']],
  [TANK, 'GA|TE AS INLET', ['gate.model:3 GATE']],
  [TANK, 'VAL|VE', [expect.stringMatching(/^valve.model:\d+ VALVE$/)]],
  [TANK, 'XXRATE|)', ['tank.model:8 XXRATE']],
  [GATE, 'LFS(|CMD', ['gate.model:3 CMD']],
])('the definition in %s of %s', async (file, marked, expected) => {
  expect(briefly(await ask('definition', file, marked))).toEqual(expected);
});

test.each([
  [BANK, 'le|vel', ['tank.model:9 LEVEL', 'fill.test.goal:4 <level>', 'fill.test.goal:5 <LEVEL>']],
  [TANK, 'D PU|MP', ['tank.model:4 PUMP', 'fill.test.goal:3 <PUMP>']],
  [FILL, '<INLET:TR|AVEL>', ['gate.model:6 TRAVEL', 'tank.model:8 inlet:travel', 'fill.test.goal:4 <INLET:TRAVEL>']],
  [
    GATE,
    'C TR|AVEL',
    [
      'gate.model:6 TRAVEL',
      'tank.model:8 inlet:travel',
      'tank.model:8 OUTLET:TRAVEL',
      'fill.test.goal:4 <INLET:TRAVEL>',
    ],
  ],
  [RUN, '(RUN| FOR)', ['fill.test.goal:3 (run for)']],
])('the references in %s to %s', async (file, marked, expected) => {
  expect(briefly(await ask('references', file, marked, { context: { includeDeclaration: false } }))).toEqual(expected);
});

test('a hover has the type, unit, range and description, which stays text', async () => {
  const { contents, range } = await ask('hover', FILL, '<le|vel>');
  expect(contents.value).toBe(
    '```text\nLEVEL: continuous, GAL, sensor\n```\n\nLevel \\[gauge\\](x)\n\nRange from 0 GAL to 100 GAL. Starts at 0 GAL. A model computes it.\n\n' +
      'Failure modes: stuck (TO 0 GAL THRU 100 GAL); frozen (FROZEN); offset (cannot be tried: an integral, or a variable that is computed from itself, cannot take an offset); ' +
      'drift (cannot be tried: an integral, or a variable that is computed from itself, cannot take an offset); dropout (TO 0 GAL FOR 0.1 SEC THRU 2 SEC).',
  );
  expect(textAt(FILES[FILL], range)).toBe('<level>');
  expect((await ask('hover', TANK, 'GA|TE')).contents.value).toContain('GATE(CMD)\n\nA slow gate.');
  expect((await ask('hover', TANK, 'VAL|VE')).contents.value).toContain('STROKE  SEC');
  expect((await ask('hover', FILL, '[FI|L')).contents.value).toContain('The tank fills.');
  expect(await ask('hover', FILL, 'PRI|NT')).toBeNull();
});

test('document symbols', async () => {
  const names = async (file) =>
    (await ask('documentSymbol', file, '|')).map(({ name, children }) => [
      name,
      ...children.map((child) => child.name),
    ]);
  expect(await names(TANK)).toEqual([['TANK', 'PUMP', 'INLET', 'OUTLET', 'DRAIN', 'FILL']]);
  expect(await names(FILL)).toEqual([['FILL', 'SPELL', 'STEP 10']]);
  expect(await names(BANK)).toEqual([['VENT'], ['LEVEL']]);
});

test('typing brings a diagnostic at the right place and a completion, and closing drops the unsaved text', async () => {
  await open(FILL, FILES[FILL]);
  const start = positionOf(FILES[FILL], '<leve|l>');
  await client.sendNotification('textDocument/didChange', {
    textDocument: { uri: uriOf(FILL), version: ++version },
    contentChanges: [{ range: { start, end: start }, text: 'x' }],
  });
  await expectProblems([expect.stringContaining(FILL)]);
  const [{ range, message }] = shown.get(FILL);
  expect(textAt(FILES[FILL].replace('<level>', '<levexl>'), range)).toBe('<levexl>');
  expect(message).toContain('<LEVEL>');
  expect((await ask('completion', FILL, '<leve|l>')).items.map(({ label }) => label)).toContain('LEVEL');
  await close(FILL);
  await expectProblems([]);
});

test('an unsaved edit of the databank shows in the files that it breaks', async () => {
  await open(BANK, FILES[BANK].replace('level', 'depth'));
  await expectProblems([TANK, FILL, FILL].map((file) => expect.stringContaining(file)));
  await close(BANK);
  await open(BANK, FILES[BANK].replace(';100;', ';lots;'));
  await expectProblems([`${BANK} table-cell`]);
  await close(BANK);
  await expectProblems([]);
});

test('changes on disk are seen, whether or not the editor tells of them', async () => {
  rmSync(join(folder, RUN));
  await client.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri: uriOf(RUN), type: 3 }] });
  await expectProblems([`${FILL} unknown-program`]);
  writeFileSync(join(folder, RUN), FILES[RUN]);
  await expectProblems([]);
});

test('a file that was never saved joins its project', async () => {
  await open('models/new.model', 'DATABANK TANK; :SYS NEW; :BMOD; PUMP = ');
  await expect.poll(() => shown.get('models/new.model')?.[0]?.code, { timeout: 30_000 }).toBe('syntax');
  await close('models/new.model');
  await expectProblems([]);
});

test('what is no file gets no answer, nothing has failed, and it ends as the protocol says', async () => {
  const request = { textDocument: { uri: 'untitled:1' }, position: { line: 0, character: 0 } };
  expect(await client.sendRequest('textDocument/hover', request)).toBeNull();
  expect(logged).toEqual([]);
  await client.sendRequest('shutdown');
  const ended = once(server, 'exit');
  await client.sendNotification('exit');
  expect((await ended)[0]).toBe(0);
});
