// Tries the Windows branch with a stand-in for `taskkill`, which notes what it is asked.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { guardProcess } from '../../harness/links/controller/reaper.ts';
import { folderOf } from '../support/project.ts';

test('taskkill is sent to a process that runs, and never to one that has exited', async () => {
  const folder = folderOf({ taskkill: '#!/bin/sh\necho "$@" >> "$0.log"\nkill -9 $4\n' });
  chmodSync(join(folder, 'taskkill'), 0o755);
  const [exiting, running] = [spawn('true'), spawn('cat')];
  const [killExited, killRunning] = [guardProcess(exiting), guardProcess(running)];
  const { platform } = process;
  vi.stubEnv('PATH', folder);
  Object.defineProperty(process, 'platform', { value: 'win32' });
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', { value: platform });
    vi.unstubAllEnvs();
  });

  await once(exiting, 'exit');
  killExited();
  killRunning();
  await once(running, 'exit');
  expect(readFileSync(join(folder, 'taskkill.log'), 'utf8')).toBe(`/T /F /PID ${running.pid}\n`);
});
