// Reads a plant's drawing and saves a session's record. These are the only files that a server touches besides the
// sources.
import { mkdir, readdir, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { decodeText } from '../../../formats/text.ts';
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';

async function isWithin(root: string, path: string): Promise<boolean> {
  return join(await realpath(path), sep).startsWith(join(await realpath(root), sep));
}

export async function readDrawing(root: string, folders: readonly string[], plant: string): Promise<string | null> {
  for (const folder of folders) {
    const entries = await readdir(join(root, folder)).catch(() => []);
    const name = entries.find((entry) => entry.toUpperCase() === `${plant}.SVG`);
    if (name === undefined) continue;
    const path = join(root, folder, name);
    const stats = await stat(path).catch(() => undefined);
    if (!stats?.isFile()) continue;
    if (!(await isWithin(root, path))) throw refusal('forbidden', `${name} is a link to a file outside the project.`);
    if (stats.size > LIMITS.drawingBytes) throw refusal('limit', `${name} has more than ${LIMITS.drawingBytes} bytes.`);
    return decodeText(await readFile(path));
  }
  return null;
}

/** Gives the file's path in the project. The caller has checked that `name` holds no path. */
export async function saveRecord(root: string, name: string, text: string): Promise<string> {
  try {
    const parts = [...(await sourceFolder(root)), 'recordings'];
    let folder = root;
    for (const part of parts) {
      folder = join(folder, part);
      await mkdir(folder).catch(unlessExists);
      if (!(await isWithin(root, folder)))
        throw refusal('forbidden', `${part} is a link to a folder outside the project.`);
    }
    for (let count = 1; ; count++) {
      const file = `${name}${count === 1 ? '' : `-${count}`}.test.goal`;
      const isNew = await writeFile(join(folder, file), text, { flag: 'wx' }).then(() => true, unlessExists);
      if (isNew) return [...parts, file].join('/');
    }
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error && 'code' in error)) throw error;
    throw refusal(
      'refused',
      `The record cannot be written (${String(error.code)}).`,
      'The method record gives its text.',
    );
  }
}

/**
 * A project with `models/` or `procedures/` has its sources only there. Making such a folder in any other project would
 * hide its sources.
 */
async function sourceFolder(root: string): Promise<string[]> {
  const folders = (await readdir(root, { withFileTypes: true }))
    .filter((entry) => !entry.isFile())
    .map(({ name }) => name);
  const procedures = folders.find((name) => /^procedures$/i.test(name));
  return procedures ? [procedures] : folders.some((name) => /^models$/i.test(name)) ? ['procedures'] : [];
}

function unlessExists(error: unknown): false {
  if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  return false;
}
