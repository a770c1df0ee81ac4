// The setup file that `goal test` and the night give each Vitest file. It follows the runs that the file makes through
// the API, keeps their warnings for the report, and fails the file if one ended badly and no test read its verdict.
import { afterAll, afterEach, beforeEach } from 'vitest';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Verdict } from '../../executive/record.ts';
import { RUNS, type Announcement } from '../api/announce.ts';
import { UNREAD_VERDICT, type ApiRunsMeta } from './messages.ts';

/** The fields of a result, or of a simulation, that say how its run ended. */
const VERDICT_FIELDS = ['verdict', 'passed', 'reason', 'location', 'explanation', 'why'];
/** A run that showed nothing has the verdict that was expected, so only these tell of it. */
const PASS_FIELDS = ['passed', 'explanation'];

/** The id of the test that is running. A hook or the top level of the file has none. */
let current: string | undefined;
const names = new Map<string | undefined, string>();
const warnings = new Map<string, ApiRunsMeta['warnings'][number]>();
const unread = new Map<object, ApiRunsMeta['unread'][number]>();
/** The simulations whose verdict has been read. One that is restored may end many times. */
const read = new WeakSet<object>();

function listen(message: unknown): void {
  const announcement = message as Announcement;
  const test = current;
  if (announcement.kind === 'stepped') return noteEnd(announcement.simulation, announcement.outcome, test);
  const { result } = announcement;
  unread.set(result, { test, message: 'NOT TESTED: a run had not ended when its file did. Is an `await` missing?' });
  void result
    .then(
      (ended) => noteEnd(ended, ended, test),
      () => undefined,
    )
    .finally(() => unread.delete(result));
}

interface Ending {
  readonly verdict: Verdict;
  readonly passed: boolean;
  readonly reason: string | null;
  readonly explanation?: string;
  readonly warnings: readonly Diagnostic[];
}

function noteEnd(handle: object, ended: Ending, test: string | undefined): void {
  const { verdict, passed, reason, explanation, warnings: own } = ended;
  for (const warning of own) warnings.set(JSON.stringify([test, warning]), { test, warning });
  if (passed || read.has(handle) || unread.has(handle)) return;
  const ending = reason === null ? `${verdict} without passing` : `${verdict} (${reason})`;
  const hollow = explanation?.startsWith('NOT TESTED') ? explanation.split('\n', 1)[0] : undefined;
  const message = hollow
    ? `${hollow}. The run ended ${verdict}, but did not pass, and no test read \`passed\`.`
    : `NOT TESTED: a run ended ${ending}, and no test read its verdict. A bad verdict is a result, not an exception: assert \`verdict\` or \`passed\`.`;
  unread.set(handle, { test, message });
  // A scrub runs to its end, so a test that reads anything of it has judged a whole run.
  for (const field of hollow ? PASS_FIELDS : verdict === 'scrub' ? Object.keys(handle) : VERDICT_FIELDS) {
    const original = Object.getOwnPropertyDescriptor(handle, field);
    if (!original) continue;
    const get = (): unknown => {
      unread.delete(handle);
      read.add(handle);
      return original.get ? original.get.call(handle) : original.value;
    };
    Object.defineProperty(handle, field, { get });
  }
}

RUNS.subscribe(listen);
beforeEach(({ task }) => {
  current = task.id;
  names.set(task.id, task.name);
});
afterEach(() => void (current = undefined));

// One test may read what a hook or another test has run, so nothing is judged before the end of the file.
// eslint-disable-next-line no-empty-pattern -- Vitest requires a pattern here
afterAll(({}, file) => {
  RUNS.unsubscribe(listen);
  const apiRuns: ApiRunsMeta = { warnings: [...warnings.values()], unread: [...unread.values()] };
  Object.assign(file.meta, { apiRuns });
  const messages = new Set(
    apiRuns.unread.map(({ test, message }) => `${names.get(test) ?? 'outside the tests'}: ${message}`),
  );
  if (messages.size > 0)
    throw Object.assign(new Error([...messages].join('\n')), { name: UNREAD_VERDICT, stack: undefined });
});
