// The entry of a supervising thread or an FMU's process when the harness is run from its TypeScript on Node. It is not part of the build.
import { register } from 'tsx/esm/api';

register();

await import(process.argv.at(-1));
