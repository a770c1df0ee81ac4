import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { UsageError } from '../../project/usage-error.ts';

const BUFFER_LENGTH = 1 << 16;

/** Streams text to a file beside `path`, and puts it in place only when it is whole. */
export async function writeWhole(
  path: string,
  produce: (write: (text: string) => void) => Promise<void> | void,
): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  let descriptor: number | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = (descriptor = openSync(partial, 'w'));
    let buffer = '';
    await produce((text) => {
      if ((buffer += text).length < BUFFER_LENGTH) return;
      writeFileSync(file, buffer);
      buffer = '';
    });
    writeFileSync(file, buffer);
    closeSync(file);
    descriptor = undefined;
    renameSync(partial, path);
  } catch (error) {
    if (descriptor !== undefined) closeSync(descriptor);
    if (existsSync(partial)) rmSync(partial);
    if (!(error instanceof Error && 'syscall' in error && 'code' in error)) throw error;
    throw new UsageError(
      `Cannot write ${path} (${String(error.code)}).`,
      'Name a file in a folder that can be written to.',
    );
  }
}
