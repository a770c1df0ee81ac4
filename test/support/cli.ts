import { runCli } from '../../harness/apps/cli/cli.ts';
import { BUILT_GOAL, execute } from './process.ts';

/** These start Vitest, which prints for itself, and which would transform the whole harness if it ran from source. */
const STARTS_VITEST = ['nightly', 'test'];

/** Runs the `goal` command as if from the folder `cwd`, and in this process unless it starts Vitest. */
export async function goal(cwd: string, ...args: string[]) {
  if (STARTS_VITEST.includes(args[0])) {
    const { status, stdout, stderr } = await execute(cwd, [process.execPath, BUILT_GOAL, ...args]);
    return { status, stdout, stderr };
  }
  let [stdout, stderr] = ['', ''];
  const status = await runCli(args, {
    cwd,
    color: false,
    out: (text) => (stdout += text),
    err: (text) => (stderr += text),
  });
  return { status, stdout, stderr };
}

/** The same with `--json`, whose object is spread into the result. */
export async function goalJson(cwd: string, ...args: string[]) {
  const { status, stdout } = await goal(cwd, ...args, '--json');
  return { status, ...JSON.parse(stdout) };
}
