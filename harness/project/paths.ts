// Writes paths with `/` on every system.
import { relative, sep } from 'node:path';

/** Locations, Vite and npm write every path with `/`, on Windows too. */
export function withSlashes(path: string): string {
  return path.split(sep).join('/');
}

export function pathIn(folder: string, path: string): string {
  return withSlashes(relative(folder, path));
}
