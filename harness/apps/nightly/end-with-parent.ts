// Makes a command that is killed take Vitest and its workers with it.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';

/** However the parent ends, its channel closes. The workers are killed, since a busy one would notice nothing. */
export function endWithParent(): void {
  const children = new Set<ChildProcess>();
  subscribe('child_process', (message) => {
    const { process: child } = message as { process: ChildProcess };
    children.add(child.once('exit', () => children.delete(child)));
  });
  process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));
  process.on('disconnect', () => process.exit(1));
  // The parent may have ended while Vitest was loading.
  if (process.connected === false) process.exit(1);
  process.channel?.unref?.();
}
