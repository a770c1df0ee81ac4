// Hands the open tasks of a plan to the workers. A worker gets its next job as soon as it has ended one.
import type { Job, JobResult } from './job.ts';
import type { Plan } from './plan.ts';

/** A job is kept this short, so that little is lost if the campaign is killed. */
const MAX_RUNS_IN_A_JOB = 500;
const MAX_SECONDS_IN_A_JOB = 30;
/** Under a budget of time, each round gives a task this many times the runs of the last. */
const GROWTH = 8;

export interface Workers {
  /** How many jobs they should be given at once. */
  slots(): number;
  decide(job: Omit<Job, 'timeLimit'>): Promise<JobResult>;
}

export interface Allowance {
  readonly runs: number;
  /** On the clock of `performance.now`. */
  readonly deadline: number;
  /** Called after each job, with the number of its runs. */
  readonly onJob: (runs: number) => void;
  /** Called after each round. The work ends if it gives false. */
  readonly afterRound: () => Promise<boolean>;
}

/**
 * Shares the runs equally among the open tasks, and shares again what they leave. Each task's share is fixed before it
 * starts, so what is decided does not depend on the workers. Gives the number of runs that were made.
 */
export async function carryOut(plan: Plan, workers: Workers, allowance: Allowance): Promise<number> {
  const { deadline } = allowance;
  let made = 0;
  const work = async (task: number, share: number, isCalledOff: () => boolean) => {
    for (let left = share; left > 0 && performance.now() < deadline && !isCalledOff();) {
      const maxSeconds = Math.min(MAX_SECONDS_IN_A_JOB, (deadline - performance.now()) / 1000);
      const result = await workers.decide({
        ...plan.workOf(task),
        maxRuns: Math.min(left, MAX_RUNS_IN_A_JOB),
        maxSeconds,
      });
      const runs = plan.take(task, result);
      [made, left] = [made + runs, result.bookmark ? left - runs : 0];
      allowance.onJob(runs);
    }
  };

  for (let round = 0, open = plan.open; open.length > 0; round++, open = plan.open) {
    const left = allowance.runs - made;
    if (left < 1 || performance.now() >= deadline) break;
    const share = Math.min(
      Math.max(1, Math.floor(left / open.length)),
      deadline < Infinity ? GROWTH ** round : Infinity,
    );
    await eachInParallel(open.slice(0, left), workers, (task, isCalledOff) => work(task, share, isCalledOff));
    if (!(await allowance.afterRound())) break;
  }
  return made;
}

/** After a failure it starts nothing more, and rejects once all that was started has ended. */
async function eachInParallel(
  tasks: readonly number[],
  workers: Workers,
  work: (task: number, isCalledOff: () => boolean) => Promise<void>,
): Promise<void> {
  const running = new Set<Promise<void>>();
  const errors: unknown[] = [];
  for (const task of tasks) {
    while (running.size >= workers.slots()) await Promise.race(running);
    if (errors.length > 0) break;
    const working: Promise<void> = work(task, () => errors.length > 0)
      .catch((error: unknown) => void errors.push(error))
      .finally(() => running.delete(working));
    running.add(working);
  }
  await Promise.all(running);
  if (errors.length > 0) throw errors[0];
}
