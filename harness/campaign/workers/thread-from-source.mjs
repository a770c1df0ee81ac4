// A thread's entry when the harness is run from its TypeScript on Node. It is not part of the build.
import { register } from 'tsx/esm/api';

register();

export default (await import('./thread.ts')).default;
