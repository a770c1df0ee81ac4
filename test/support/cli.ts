import { runCli } from '../../harness/apps/cli/cli.ts';

/** Runs the `goal` command in this process, as if from the folder `cwd`. */
export async function goal(cwd: string, ...args: string[]) {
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
