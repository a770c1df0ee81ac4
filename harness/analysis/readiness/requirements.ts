// Judges the requirements. One is met only if each check with its tag has done its work in a test that passed.
import { placeKey } from '../../core/location.ts';
import { remember } from '../../core/remember.ts';
import { CHECKS } from '../../executive/record.ts';
import { nameIn, placeOf, type Plan, type JudgedTest } from './evidence.ts';
import { argumentsOf, meaningOf } from './meaning.ts';
import { isOpen, reason } from './readiness.ts';
import type { FindingRow, Gap, Place, PollRow, Reason, RequirementRow } from './readiness.ts';
import type { Statements, WrittenStatement } from './statements.ts';

interface Context {
  readonly plan: Plan;
  readonly statements: Statements;
  /** The reasons of tests and findings, which name the requirements that they violate. */
  readonly failures: readonly Reason[];
  readonly findings: readonly FindingRow[];
  readonly trippedBefore: Readonly<Record<string, string>>;
  readonly now: string;
}

const ONLY_A_WORD = [
  "is only the operator's word, and no test that passed left it unanswered and took its ELSE",
  'Tag a VERIFY of what the step should bring about, or add a test with FAIL OPERATOR ... SLOW.',
] as const;

/** For each kind of check, the words for the evidence that it lacks, and for the cure. */
const LACKS: Readonly<Record<string, readonly [lack: string, cure: string]>> = {
  verify: [
    'was never decided true in a test that passed',
    'Add a test in which it comes true, and is never false with nothing done about it.',
  ],
  always: [
    'never held to the end of a test that passed',
    'Add a test that ends go or scrub, in which it holds for a cycle or more and is true when it is released.',
  ],
  whenever: [
    'never fired in a test that passed, or did no more than PRINT',
    'Add a test that trips it, and give it an action that does something. For what must never happen, tag an ALWAYS.',
  ],
  branch: [
    'never came true in a test that passed, or did no more than PRINT',
    'Add a test in which it does. If the IF only reports, or only chooses between steps, tag a VERIFY in its place.',
  ],
  confirm: [
    'was never truly answered yes by the simulated operator in a test that passed',
    'Add a test in which its condition comes true, and the operator makes no slip.',
  ],
  enter: ONLY_A_WORD,
  direct: ONLY_A_WORD,
  scrub: ['was never made in a test that passed', 'Add a test that leads to it, with EXPECT SCRUB.'],
};

/** Judges every requirement that is in the list or is used as a tag. */
export function judgeRequirements(
  tests: readonly JudgedTest[],
  { plan, statements, failures, findings, trippedBefore, now }: Context,
): { rows: RequirementRow[]; reasons: Reason[] } {
  const tagged = new Map<string, Place>();
  for (const { statement, tags } of statements.all)
    for (const tag of tags) if (!tagged.has(tag)) tagged.set(tag, placeOf(statement.at));
  const listed = new Map(plan.requirements.map((each) => [each.id, each]));
  const violated = new Set(failures.flatMap(({ requirements }) => requirements));
  const accepted = new Set(findings.flatMap((each) => (isOpen(each) && each.accepted !== null ? each.tags : [])));
  for (const { summary } of tests)
    for (const use of summary?.requirements ?? []) if (use.accepted) accepted.add(use.id);
  const earlier = new Map(Object.entries(trippedBefore));
  const uses = tests.map((test) => useOf(test, statements));
  const proven = new Set(uses.flatMap((use) => (use.passed ? [...use.proven] : [])));
  const checks = checksByTag(statements);
  const testFiles = new Set(plan.tests.map(({ at }) => at.file));
  const meanings = new Map<WrittenStatement, string>();
  const meaning = (check: WrittenStatement) => remember(meanings, check, () => meaningOf(check, statements));
  // Tests repeat a check: one may show that it trips, and another that it holds.
  const isRepeatedBy = (check: WrittenStatement, other: WrittenStatement) =>
    (check.statement.kind === 'always' || check.statement.kind === 'verify') &&
    testFiles.has(check.statement.at.file) &&
    check.text === other.text &&
    meaning(check) === meaning(other);

  const reasons: Reason[] = [];
  const rows = [...new Set([...listed.keys(), ...tagged.keys()])].map((id): RequirementRow => {
    const own = checks.get(id) ?? [];
    const isProven = ({ statement }: WrittenStatement) => proven.has(placeKey(statement.at));
    const gaps = own.flatMap((check): Gap | [] => {
      const copies = own.filter((other) => other === check || isRepeatedBy(check, other));
      const ignoring = uses.find((use) => isIgnoredOnly(check, use, copies, uses));
      if (ignoring) return gapOfIgnored(check, ignoring.key);
      return copies.some(isProven) ? [] : gapOf(check);
    });
    const proves = (use: Use) => own.some(({ statement }) => use.proven.has(placeKey(statement.at)));
    const checking = uses.filter((use) => use.checked.has(id) || proves(use));
    const trippedBy = uses.filter(({ tripped }) => tripped.has(id)).map(({ key }) => key);
    const isShown = own.length > 0 && gaps.length === 0;
    const row: RequirementRow = {
      id,
      text: listed.get(id)?.text ?? null,
      console: listed.get(id)?.console ?? null,
      status: violated.has(id) ? 'violated' : !isShown ? 'unproven' : accepted.has(id) ? 'accepted' : 'met',
      gaps,
      provenBy: uses.filter((use) => use.passed && proves(use)).map(({ key }) => key),
      checkedBy: checking.map(({ key }) => key),
      trippedBy,
      lastTripped: trippedBy.length > 0 ? now : (earlier.get(id) ?? null),
    };

    const about = { subject: id, details: row.text ? [row.text] : [], requirements: [id] };
    if (checking.length === 0) {
      const at = row.gaps[0]?.at ?? tagged.get(id) ?? placeOf(listed.get(id)!.at);
      reasons.push(reason('requirement-unchecked', whyUnchecked(tagged.has(id), own.length > 0), { ...about, at }));
    } else if (row.status === 'unproven' && checking.some(({ passed }) => passed)) {
      // If every test that came to it has failed, those failures are the reasons.
      for (const { at, lack, cure } of row.gaps)
        reasons.push(reason('requirement-unproven', lack, { ...about, details: [cure, ...about.details], at }));
    }
    return row;
  });
  return { rows, reasons };
}

type Use = ReturnType<typeof useOf>;

/** What one test did with the tagged checks. */
function useOf({ row, summary, campaign }: JudgedTest, statements: Statements) {
  const all = [...(summary?.requirements ?? []), ...(campaign?.coverage.requirements ?? [])];
  const where = (what: 'checked' | 'tripped') => new Set(all.filter((use) => use[what]).map(({ id }) => id));
  const proven = new Set([...(summary?.proven ?? []), ...(campaign?.coverage.proven ?? [])].map(placeKey));
  return {
    key: row.key,
    passed: row.status === 'passed',
    checked: where('checked'),
    tripped: where('tripped'),
    proven,
    // The summary is of a plain test's run, or of a campaign's fault-free run.
    provenInSummary: new Set(summary?.proven.map(placeKey)),
    ignored: new Set(summary?.ignored.map(placeKey)),
    argumentsOf: ({ program }: WrittenStatement) => argumentsOf(program.name, summary, statements),
  };
}

/**
 * Whether a test that passed found the check false and only said so, while no test finds it true with the same
 * arguments. A test may provoke the message on purpose, and then another shows that the check can be met.
 */
function isIgnoredOnly(
  check: WrittenStatement,
  use: Use,
  copies: readonly WrittenStatement[],
  uses: readonly Use[],
): boolean {
  if (!use.passed || !use.ignored.has(placeKey(check.statement.at))) return false;
  const shown = uses.flatMap((other) =>
    copies
      .filter(({ statement }) => other.passed && other.provenInSummary.has(placeKey(statement.at)))
      .map(other.argumentsOf),
  );
  return shown.length === 0 || use.argumentsOf(check).some((each) => !shown.flat().includes(each));
}

function gapOfIgnored({ statement, text }: WrittenStatement, test: string): Gap {
  return {
    at: placeOf(statement.at),
    lack: `${text} was false in ${nameIn(test)}, where its ELSE did no more than PRINT. It was never decided true throughout a test that passed, with the same arguments.`,
    cure: 'Mend what makes it false, or give its ELSE an action that does something.',
  };
}

/**
 * A tag covers a statement's actions too, but only the outermost check answers for it: the SCRUB in the ELSE of a
 * tagged VERIFY shows that the requirement failed, not that it holds.
 */
function checksByTag({ all }: Statements): Map<string, WrittenStatement[]> {
  const checks = new Map<string, WrittenStatement[]>();
  const isCheck = ({ statement }: WrittenStatement) => CHECKS.includes(statement.kind);
  for (const check of all.filter(isCheck))
    for (const tag of check.tags) {
      const isWritten = check.statement.tags.some(({ name }) => name === tag);
      if (!isWritten && check.holders.some((holder) => isCheck(holder) && holder.tags.includes(tag))) continue;
      if (!checks.get(tag)?.push(check)) checks.set(tag, [check]);
    }
  return checks;
}

function gapOf({ statement, text }: WrittenStatement): Gap {
  const [lack, cure] = LACKS[statement.kind]!;
  return {
    at: placeOf(statement.at),
    lack: `${text} ${lack}, so nothing shows that it works.`,
    cure,
  };
}

function whyUnchecked(isTagged: boolean, isOnCheck: boolean): string {
  if (!isTagged) return 'No statement has this tag: put it on a VERIFY or an ALWAYS.';
  return isOnCheck
    ? 'No test came to a check with this tag, or each that did cut it short before it had shown anything: add one that sees it through.'
    : 'Its tag is on no check: put it on a VERIFY or an ALWAYS.';
}

export function pollOf(requirements: readonly RequirementRow[]): PollRow[] {
  return [...new Set(requirements.map(({ console }) => console))].map((console) => {
    const own = requirements.filter((each) => each.console === console);
    const accepted = own.filter(({ status }) => status === 'accepted').map(({ id }) => id);
    const open = own.filter(({ status }) => status !== 'met' && status !== 'accepted').map(({ id }) => id);
    return { console, decision: open.length > 0 ? 'NO-GO' : 'GO', requirements: own.length, open, accepted };
  });
}
