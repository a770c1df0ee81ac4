// Offers a campaign's failure space as a fast-check arbitrary, for users' own properties.
import fc from 'fast-check';
import { AnyScenario } from '../../campaign/arbitrary.ts';
import { timeLimitOf } from '../../campaign/time-limit.ts';
import { describeScenario, replayName, replayText } from '../../campaign/replay.ts';
import { FailureSpace as Space } from '../../campaign/space.ts';
import type { Prepared } from '../../project/prepared.ts';
import { runInTime } from '../../run/run.ts';
import type { FailureSpace, RunResult, RunSettings, Scenario, Values } from './types.ts';

export async function failureSpaceOf<Plant extends Values<Plant>>(
  prepared: Prepared,
  settings: RunSettings,
  runText: (text: string, settings: RunSettings) => Promise<RunResult<Plant>>,
): Promise<FailureSpace<Plant>> {
  const { checked: program, names, timebase } = prepared;
  const { campaign } = program.header;
  if (!campaign) throw new RangeError(`${program.name} is not a campaign: it has no MAY FAIL and no MAY VARY.`);
  const { time } = await runInTime(prepared, { timeout: settings.timeout, signal: settings.signal });
  const space = new Space(campaign, names, timebase, time);
  const name = replayName(program, { faults: [], values: [] });
  return {
    arbitrary: new AnyScenario(space).map((drawn): Scenario => {
      const scenario = describeScenario(space, drawn);
      return Object.defineProperty(scenario, fc.toStringMethod, { value: () => scenario.statements.join(' ') });
    }),
    run: ({ statements }, { timeout, signal } = {}) =>
      runText(replayText(program, name, statements, timeLimitOf(program, timebase, time)), {
        ...(timeout !== undefined && { timeout }),
        ...(signal && { signal }),
      }),
  };
}
