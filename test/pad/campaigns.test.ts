import { expect, test } from 'vitest';
import { planOf } from '../../harness/apps/nightly/plan.ts';
import { statementsIn } from '../../harness/goal/check/walk.ts';
import { isWithin } from '../../harness/model/check/declared-modes.ts';
import { loadProject } from '../../harness/project/load.ts';
import { historyFiles } from './support.ts';

const project = loadProject('.');
const campaignIn = (name) =>
  project.checkProgram({ file: `procedures/campaigns/${name}.test.goal` }).program.header.campaign;
const { variables } = project.plant('PAD').names;

test.each(['single-fault', 'two-faults'])(
  '%s sticks each sensor, command and moving part anywhere, at any moment',
  (name) => {
    const { modes } = campaignIn(name);
    const isMoving = (name) => name.endsWith(':POS') || name === 'LO2_PUMP:SPEED';
    const wanted = variables.filter(
      ({ role, type, name }) => role === 'sensor' || (role === 'command' && type === 'D') || isMoving(name),
    );
    const isCovered = (variable) => {
      const { low = 0, high = 1 } = variable;
      const lasting = modes.filter(
        (mode) => variables[mode.variable] === variable && mode.failure === 'stuck' && !mode.duration,
      );
      const ranges = lasting.map(({ amount }) => amount).sort((a, b) => a.low - b.low);
      return (
        ranges.reduce((reached, range) => (range.low <= reached ? Math.max(reached, range.high) : reached), low) >= high
      );
    };
    expect(wanted).toHaveLength(385);
    expect(wanted.filter((variable) => !isCovered(variable)).map(({ name }) => name)).toEqual([]);
    expect(modes.filter(({ onset }) => onset)).toEqual([]);
  },
);

test('every declared mode is in a campaign', () =>
  expect(planOf(project).unplannedModes.filter(({ plant }) => plant === 'PAD')).toEqual([]));

test('the cause of each hold and scrub of history is among the single faults, at its amount', () => {
  const { modes } = campaignIn('single-fault');
  const causes = project
    .tests()
    .filter(({ at }) => historyFiles.includes(at.file))
    .flatMap(({ name, at }) =>
      project.checkProgram({ file: at.file, program: name }).program.routines.flatMap(statementsIn),
    )
    .filter(({ kind }) => kind === 'fail');
  const isTried = ({ variable, failure, amount }) =>
    modes.some(
      (mode) =>
        mode.variable === variable &&
        mode.failure === failure &&
        isWithin(amount && { low: amount.value, high: amount.value }, mode.amount),
    );
  expect(causes.length).toBeGreaterThan(20);
  expect(causes.filter((cause) => !isTried(cause)).map(({ variable }) => variables[variable].name)).toEqual([]);
});

test.each(['single-fault', 'two-faults', 'redundancy'])('%s has a run for each mode under npm test', (name) => {
  const { modes, runs } = campaignIn(name);
  expect(runs).toBeGreaterThan(modes.length);
});
