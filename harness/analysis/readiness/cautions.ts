// Lists the ways in which a night became easier to pass. Whoever signs must read them, though none is a reason for NO-
// GO.
import { countOf } from '../../core/words.ts';
import { nameIn, type Plan } from './evidence.ts';
import type { Standing } from './past-nights.ts';
import type { Caution, Readiness } from './readiness.ts';

type Tonight = Pick<Readiness, 'tests' | 'findings' | 'requirements' | 'campaigns'>;

const NAMES_SHOWN = 5;

export function cautionsOf(tonight: Tonight, plan: Plan, standing: Standing): Caution[] {
  return [...ofFindings(tonight), ...ofRemovals(tonight, standing), ...ofBudgets(tonight, plan)];
}

function ofFindings({ findings }: Tonight): Caution[] {
  return findings.flatMap(({ id, status, remark, verdict, variables, test, at }): Caution[] => {
    if (remark === null || status === 'new' || status === 'known') return [];
    const subject = `Finding ${id} of ${nameIn(test)} (${verdict}, with ${variables.join(' + ') || 'nothing'} failed).`;
    const cure = status === 'check-edited' ? ` If the edit is right, say why: goal withdraw ${id} --why "..."` : '';
    return [{ code: status === 'fixed' ? 'campaign-edited' : status, message: `${subject} ${remark}${cure}`, at }];
  });
}

function ofRemovals({ tests, requirements }: Tonight, standing: Standing): Caution[] {
  // A test that has moved to another file keeps its name.
  const names = new Set(tests.map(({ key }) => nameIn(key)));
  const failing = Object.entries(standing.tests).flatMap(([key, passed]) =>
    passed || names.has(nameIn(key)) ? [] : nameIn(key),
  );
  const ids = new Set(requirements.map(({ id }) => id));
  const dropped = standing.requirements.filter((id) => !ids.has(id));
  return [
    ...ifAny(
      failing,
      'test-removed',
      `${countOf(failing.length, 'test')} that failed on the last night`,
      'removed or renamed',
    ),
    ...ifAny(dropped, 'requirement-removed', `${countOf(dropped.length, 'requirement')} of the last night`, 'removed'),
  ];
}

function ifAny(items: readonly string[], code: Caution['code'], subject: string, what: string): Caution[] {
  const more = items.length > NAMES_SHOWN ? ` and ${items.length - NAMES_SHOWN} more` : '';
  const message = `${subject} ${items.length === 1 ? 'has' : 'have'} been ${what}: ${items.slice(0, NAMES_SHOWN).join(', ')}${more}.`;
  return items.length > 0 ? [{ code, message, at: null }] : [];
}

function ofBudgets({ campaigns, tests }: Tonight, plan: Plan): Caution[] {
  return plan.tests.flatMap(({ key, name, runs: own }) => {
    const row = tests.find((each) => each.key === key && each.status === 'passed');
    const made = campaigns.find(({ test }) => test === key)?.runs;
    if (!row || made === undefined || own === undefined || made >= own) return [];
    const message = `${name} passed on ${countOf(made, 'run')}, fewer than the ${countOf(own, 'run')} that goal test gives it.`;
    return [{ code: 'small-budget' as const, message, at: row.at }];
  });
}
