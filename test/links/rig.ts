import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';

export const MODEL = `DATABANK ROVER;
:SYS ROVER;
:INIT C PWM /0.0/; :INIT C POSITION /0.0/; :INIT C ENCODER /0.0/; :INIT C ECHO /0.0/; :INIT C STICK /0.0/;
:INIT D LAMP /OFF/; :INIT D BUMPER /OFF/;
:CMOD MOVE(0.05); CALL INTGRL(POSITION, PWM);
:BMOD; ENCODER = POSITION;
:BMOD; ECHO = 2 * PWM;
:SYSEND;`;

export const LINK = {
  command: [process.execPath, 'drive.cjs'],
  files: ['drive.cjs'],
  fast: { every: 0.05, send: ['ENCODER'], receive: ['PWM'] },
  slow: { every: 0.25, send: ['STICK'], receive: ['LAMP'] },
  interrupts: ['BUMPER'],
};

/** A controller whose `body` sees each `line`, its `word`, its `time` and its values `v`, and answers with `say`. */
export const script = (body: string, first = '') => `
const say = (text) => console.log(text);
const remember = (pid) => require('node:fs').appendFileSync('pids', pid + '\\n');
remember(process.pid);
${first};
say('GetInput:');
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const [word, time, ...pairs] = line.split(' ');
  const v = Object.fromEntries(pairs.map((pair) => pair.split('=')));
  ${body};
  say('GetInput:');
});`;

/** Drives to 1, and stops there. */
export const DRIVE = `if (word === 'tfast') say('rfast PWM=' + (v.ENCODER < 0.999 ? 2 : 0));
  if (word === 'report') say('note parked')`;

export const GRANDCHILD = `remember(require('node:child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'inherit' }).pid)`;

export const program = (body: string, header = '') =>
  `BEGIN PROGRAM (TRIP);\nATTACH (DRIVE);\n${header}\n${body}\nEND PROGRAM;\n`;

export const TRIP = 'WAIT 1 SEC; VERIFY <POSITION> IS BETWEEN 0.99 AND 1.01;';

export const rover = (body = DRIVE, link: object = {}, first = '') => ({
  'rover.model': MODEL,
  'drive.link.json': JSON.stringify({ ...LINK, ...link }, null, 1),
  'drive.cjs': script(body, first),
  'trip.test.goal': program(TRIP),
});

export function pidsIn(folder: string): number[] {
  const file = join(folder, 'pids');
  return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').map(Number) : [];
}

/** An orphan that has died stays a zombie where no init process collects it, as in a container. */
function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export async function expectAllGone(folder: string, count: number): Promise<void> {
  expect(pidsIn(folder)).toHaveLength(count);
  await vi.waitFor(() => expect(pidsIn(folder).filter(isAlive)).toEqual([]), { timeout: 10_000 });
}
