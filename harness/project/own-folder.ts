// The harness keeps what it can make again in the project's `.goal` folder, which Git is told to ignore.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function ownFolder(root: string, name: 'cache' | 'sweeps'): string {
  return join(root, '.goal', name);
}

/** Makes a folder that `ownFolder` named. */
export function makeOwnFolder(folder: string): void {
  const ignore = join(folder, '..', '.gitignore');
  mkdirSync(folder, { recursive: true });
  if (!existsSync(ignore)) writeFileSync(ignore, '*\n');
}
