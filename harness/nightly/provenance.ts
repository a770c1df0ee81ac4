import { spawnSync } from 'node:child_process';
import { REPORTS } from '../project/survey.ts';
import type { Certificate } from '../report/readiness/readiness.ts';

export function commitOf(root: string): Certificate['commit'] {
  const git = (...args: string[]) => {
    const { status, stdout } = spawnSync('git', ['--no-optional-locks', ...args], {
      cwd: root,
      encoding: 'utf8',
      timeout: 30_000,
    });
    return status === 0 ? stdout.trim() : undefined;
  };
  const id = git('rev-parse', 'HEAD');
  return id ? { id, modified: git('status', '--porcelain', '--', '.', `:!${REPORTS}`, ':!.goal') !== '' } : null;
}

export function runtimeName(): string {
  return process.versions.deno ? `Deno ${process.versions.deno}` : `Node ${process.versions.node}`;
}
