// Writes the files that a command is asked for, such as traces and plots.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { AtomicFile } from '../../formats/atomic-write.ts';
import { UsageError } from '../../core/usage-error.ts';

const BUFFER_LENGTH = 1 << 16;

/** Streams text to a file beside `path`, and puts it in place only when it is whole. */
export async function writeWhole(
  path: string,
  produce: (write: (text: string) => void) => Promise<void> | void,
): Promise<void> {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = new AtomicFile(path, { draft: `${path}.${process.pid}.partial` });
    try {
      let buffer = '';
      await produce((text) => {
        if ((buffer += text).length < BUFFER_LENGTH) return;
        file.write(buffer);
        buffer = '';
      });
      file.write(buffer);
      file.commit();
    } finally {
      file.discard();
    }
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error && 'code' in error)) throw error;
    throw new UsageError(
      `Cannot write ${path} (${String(error.code)}).`,
      'Name a file in a folder that can be written to.',
    );
  }
}
