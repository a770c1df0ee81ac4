// Tells Vitest which modules to leave to Node.
import { CODE_FOLDER } from '../../project/package.ts';
import { withSlashes } from '../../project/paths.ts';

/** The built harness loads and runs faster as Node's own modules than through Vite, even from a linked folder. */
export const BUILT_HARNESS = import.meta.url.endsWith('.js')
  ? [new RegExp(withSlashes(CODE_FOLDER).replace(/\W/g, '\\$&') + '/')]
  : [];
