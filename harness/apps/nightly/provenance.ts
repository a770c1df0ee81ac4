// Finds the commit, the user and the runtime that a report names.
import { spawnSync } from 'node:child_process';
import { REPORTS } from '../../project/listing.ts';
import type { Certificate } from '../../analysis/readiness/readiness.ts';

function git(root: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', ['--no-optional-locks', ...args], {
    cwd: root,
    encoding: 'utf8',
    timeout: 30_000,
  });
  return status === 0 ? stdout.trim() : undefined;
}

export function commitOf(root: string): Certificate['commit'] {
  const id = git(root, 'rev-parse', 'HEAD');
  return id ? { id, modified: git(root, 'status', '--porcelain', '--', '.', `:!${REPORTS}`, ':!.goal') !== '' } : null;
}

export function gitUserOf(root: string): string | undefined {
  return git(root, 'config', 'user.name');
}

export function runtimeName(): string {
  return process.versions.deno ? `Deno ${process.versions.deno}` : `Node ${process.versions.node}`;
}
