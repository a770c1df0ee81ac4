// Finds the binary of an FMU that this machine can run.
import { arch, platform } from 'node:process';
import { posix } from 'node:path';
import { LinkFault } from '../link.ts';
import type { Fmu } from './fmu.ts';

const SYSTEMS: Partial<Record<string, readonly [fmi2: string, fmi3: string, ending: string]>> = {
  linux: ['linux', 'linux', 'so'],
  darwin: ['darwin', 'darwin', 'dylib'],
  win32: ['win', 'windows', 'dll'],
};
const PROCESSORS: Partial<Record<string, string>> = { x64: 'x86_64', ia32: 'x86', arm64: 'aarch64' };

/** Gives its path in the archive. Some exporters use FMI 3's folders for FMI 2. @throws LinkFault if there is none. */
export function binaryOf({ archive, description }: Pick<Fmu, 'archive' | 'description'>): string {
  const [fmi2, fmi3, ending] = SYSTEMS[platform] ?? [platform, platform, 'so'];
  const folders = [`${PROCESSORS[arch] ?? arch}-${fmi3}`, `${fmi2}${arch.endsWith('64') ? 64 : 32}`];
  const wanted = folders.map((folder) => `binaries/${folder}/${description.identifier}.${ending}`);
  const found = wanted.find((path) => archive.paths.includes(path));
  if (found) return found;
  const others = new Set(archive.paths.filter((path) => path.startsWith('binaries/')).map(posix.dirname));
  const has = others.size > 0 ? `has only ${[...others].join(', ')}` : 'has none at all';
  throw new LinkFault(
    `has no binary for this machine: it needs ${wanted[description.version === 2 ? 1 : 0]}, and ${has}. Export it for this platform`,
  );
}
