// The plan's run for each pair of modes must have both failures really in force.
import { expect, test } from 'vitest';
import { Project } from '../../harness/project/project.ts';
import { campaign, namesOf } from './support.ts';

/** Shut lines with three valves in series, of which line 1 has only two. */
function lines(count) {
  const all = Array.from({ length: count }, (_, line) => {
    const valves = (line === 1 ? ['A', 'B'] : ['A', 'B', 'C']).map((letter) => `V${line}:${letter}`);
    return `${valves.map((valve) => `${valve} = CMD;`).join(' ')} FLOW${line} = ${valves.join(' & ')};`;
  });
  const names = new Set(all.join().match(/V\d+:.|FLOW\d+/g));
  const on = Project.fromFiles({
    'lines.csv': `name,type\n${[...names].map((name) => `${name},D\n`).join('')}`,
    'lines.model': `DATABANK LINES; :SYS S; :INIT D CMD /OFF/; :DMOD; ${all.join('\n')} :SYSEND;`,
  });
  return { on, body: `${all.map((_, line) => `ALWAYS <FLOW${line}> IS OFF;`).join(' ')} WAIT 1 SEC;`, sweep: true };
}

test.each([
  [3, 28, 28],
  [25, 2701, 73],
])('of %i lines, the plan alone finds the one with two valves', async (count, pairs, inAllStates) => {
  const cells = [];
  const onCell = ({ scenario }, { verdict }) => scenario.faults.length === 2 && cells.push(verdict);
  const result = await campaign('MAY FAIL <V*> TO ANY; TOLERATE 2 FAULTS; RUNS 1;', { ...lines(count), onCell });
  expect(namesOf(result)).toEqual(['V1:A+V1:B']);
  expect([cells.length, cells.filter((verdict) => verdict === 'hazard').length]).toEqual([pairs + 3 * inAllStates, 1]);
});

test('two numbers are tried at both ends of their ranges', async () => {
  const on = Project.fromFiles({
    'sum.model': 'DATABANK SUM; :SYS S; :INIT C A /0/; :INIT C B /0/; :INIT C GAP /0/; :BMOD; GAP = A - B; :SYSEND;',
  });
  const cells = [];
  const onCell = ({ scenario: { faults } }, { verdict }) =>
    faults.length === 2 && cells.push(`${faults.map(({ amount }) => amount)} ${verdict}`);
  const header = 'MAY FAIL <A>, <B> BY -1 THRU 1; TOLERATE 2 FAULTS; RUNS 1;';
  await campaign(header, { on, body: 'ALWAYS SEEN <GAP> < 1.5; WAIT 1 SEC;', sweep: true, onCell });
  expect(cells.sort()).toEqual(['-1,-1 go', '-1,1 go', '1,-1 hazard', '1,1 go']);
});
