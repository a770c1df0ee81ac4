// Follows findings from night to night. One is known by its failures and its check, whatever its campaign is called.
import { nameIn, placeOf, type Evidence, type Plan, type Risk, type JudgedTest } from './evidence.ts';
import { digestOf, WrittenCampaign } from './origin.ts';
import { isOpen, reason, type AcceptedRisk, type FindingRow, type Reason, type TrackedFinding } from './readiness.ts';
import type { Statements } from './statements.ts';

/**
 * Each night's search may come upon a finding with other amounts and times. At most this many of those variants are
 * kept, the oldest first.
 */
const MAX_VARIANTS = 8;

/** Tonight's findings, and what became of those of earlier nights. */
export function findingsOf(
  tests: readonly JudgedTest[],
  evidence: Pick<Evidence, 'plan' | 'rechecks' | 'withdrawals' | 'certificate'>,
  earlier: readonly TrackedFinding[],
  statements: Statements,
): FindingRow[] {
  const unmatched = new Set(earlier.map((finding) => statusTonight(finding, evidence)));
  const found = foundTonight(tests, evidence.plan, statements, evidence.certificate.started).map(
    (finding): FindingRow => {
      // An ACCEPT of tonight's finding must not take in an earlier one whose replay goes on to fail elsewhere.
      const same = [...unmatched].find(
        (old) =>
          old.key === finding.key &&
          old.test === finding.test &&
          old.status !== 'withdrawn' &&
          !(finding.accepted !== null && old.accepted === null && isOpen(old)),
      );
      if (!same) return finding;
      unmatched.delete(same);
      const variants = (same.status === 'fixed' ? [] : [...same.variants, same.statements])
        .filter((each) => each.join() !== finding.statements.join())
        .slice(0, MAX_VARIANTS);
      // A limit that is raised in steps, with the finding open in between, must still be compared with the first.
      const limits = same.status === 'fixed' ? undefined : same.check?.limits;
      const check = finding.check && limits?.length ? { ...finding.check, limits } : finding.check;
      return { ...finding, check, id: same.id, firstSeen: same.firstSeen, status: 'known', variants };
    },
  );
  return [...found, ...unmatched];
}

function foundTonight(tests: readonly JudgedTest[], plan: Plan, statements: Statements, now: string): FindingRow[] {
  return tests.flatMap(({ row: { key: test }, campaign }) => {
    const planned = plan.tests.find(({ key }) => key === test);
    if (!planned || !campaign?.findings.length) return [];
    const written = new WrittenCampaign(planned.programs, statements);
    const record = written.record();
    return campaign.findings.map((finding): FindingRow => {
      const { verdict, reason, location, tags, faults, values, statements, replay, accepted } = finding;
      const variables = faults.map(({ name }) => name).sort();
      const key = JSON.stringify([verdict, written.identify(location), variables]);
      return {
        id: digestOf([key, test, now]),
        key,
        test,
        verdict,
        reason,
        at: placeOf(location),
        tags,
        variables,
        faults,
        values,
        statements,
        replay,
        variants: [],
        firstSeen: now,
        sourcesHash: planned.sourcesHash,
        check:
          verdict === 'nogo' || verdict === 'hazard' ? written.recordCheck(location, planned.limitsAt(location)) : null,
        campaign: record,
        status: 'new',
        foundTonight: true,
        accepted,
        remark: null,
      };
    });
  });
}

/** A fresh seed may miss what an earlier one hit, so a finding whose replay was not run is still open. */
function statusTonight(
  finding: TrackedFinding,
  { plan, rechecks, withdrawals }: Pick<Evidence, 'plan' | 'rechecks' | 'withdrawals'>,
): FindingRow {
  const withdrawal = withdrawals.find(({ id }) => id === finding.id);
  const recheck = rechecks.find((each) => each.finding.id === finding.id);
  const row = { ...finding, foundTonight: false, accepted: null };
  if (withdrawal)
    return {
      ...row,
      status: 'withdrawn',
      remark: `${withdrawal.by} withdrew it on ${withdrawal.at.slice(0, 10)}: ${withdrawal.why}`,
    };
  if (!recheck) {
    const risk = plan.tests.find(({ key }) => key === finding.test)?.risks.find((each) => covers(each, finding));
    return { ...row, status: 'known', accepted: risk?.reason ?? null, remark: 'Its replay was not run tonight.' };
  }
  const { status, accepted, remark } = recheck;
  return { ...row, ...recheck.finding, status, accepted, remark };
}

function covers(risk: Risk, { variables, tags }: TrackedFinding): boolean {
  return risk.variables.join() === variables.join() && tags.includes(risk.tag);
}

/** Every `ACCEPT` of the planned tests, whether or not it met a finding. */
export function acceptedRisksOf(
  { tests }: Plan,
  judged: readonly JudgedTest[],
  findings: readonly FindingRow[],
): AcceptedRisk[] {
  const open = findings.filter((finding) => isOpen(finding) && finding.accepted !== null);
  return tests.flatMap(({ key: test, campaign, risks }) =>
    risks.map((risk) => {
      const covered = open.filter(
        (each) =>
          each.accepted === risk.reason &&
          covers(risk, each) &&
          (each.test === test || !tests.some(({ key }) => key === each.test)),
      );
      const violated = judged
        .find(({ row }) => row.key === test)
        ?.summary?.requirements.filter(({ id, accepted }) => accepted && id === risk.tag);
      return { ...risk, test, findings: (campaign ? covered : (violated ?? [])).length };
    }),
  );
}

export function reasonsOfFindings(findings: readonly FindingRow[]): Reason[] {
  return findings
    .filter((finding) => isOpen(finding) && finding.accepted === null)
    .map(({ id, test, verdict, reason: text, statements, at, tags, foundTonight, firstSeen, remark }) => {
      const standing = [
        `It was found on ${firstSeen.slice(0, 10)}. Tonight's search did not come upon it, which shows nothing. ${remark}`,
        `Mend it or ACCEPT it. If it no longer applies: goal withdraw ${id} --why "..."`,
      ];
      return reason('finding', `${verdict.toUpperCase()}: ${text}`, {
        subject: nameIn(test),
        details: foundTonight ? statements : [statements.join(' '), ...standing].filter(Boolean),
        at,
        test,
        requirements: tags,
      });
    });
}
