// Builds the outcome of a run that has ended.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { checkNeverDecided, checkNeverRan, failureNeverBegan, logCutShort } from '../../core/diagnostics/run.ts';
import { MAX_LOG_ENTRIES } from '../../core/limits.ts';
import { isStep } from '../../goal/check/kinds.ts';
import { failuresInForce } from '../changes/failures.ts';
import { formatQuantity } from '../../core/format.ts';
import type { AlwaysMargin, Outcome, StatementInfo } from '../record.ts';
import { keepMargin, keepSlack } from '../turns/always.ts';
import { isLive } from '../turns/tasks.ts';
import { judge } from './judge.ts';
import { missedByTest, neverDone } from './missed.ts';
import { present, type Run } from './run.ts';
import { ignoredIn, provenBy } from './proven.ts';
import type { Ending } from './state.ts';
import { linksOf } from './views.ts';

export function outcomeOf(run: Run, ending: Ending): Outcome {
  const { state, setup } = run;
  const { verdict, reason, location, statement, check } = ending;
  const whyNot = judge(run, ending);
  const logDropped = Math.max(0, state.logged - MAX_LOG_ENTRIES);
  return {
    program: setup.program.name,
    verdict,
    expected: setup.expected,
    passed: whyNot === null,
    whyNot,
    ...run.moment,
    cycle: run.plant.cycle,
    reason,
    location,
    statement,
    tags: statement === null ? [] : run.info(statement).tags,
    chain: linksOf(run, ending.chain),
    check,
    scrub: state.scrub?.record ?? null,
    failures: failuresInForce(run),
    slips: state.slips.flatMap(({ made }) => made ?? []),
    safingNotRun: verdict === 'go' ? [] : safingNotRun(run),
    aftermath: state.aftermathRecord,
    endJudged: state.endJudged,
    finalChecks: state.finalChecks,
    accepted: state.accepted,
    missed: setup.isTest && setup.program.header.campaign ? missedByTest(run, false).map(({ id }) => id) : [],
    warnings: warningsOf(run, logDropped),
    log: run.log,
    logDropped,
    margins: marginsOf(run),
    coverage: { reached: [...state.reached], tripped: [...state.tripped] },
    undecided: state.code.statements
      .filter(
        ({ id, kind }) =>
          (kind === 'verify' || kind === 'branch' || isStep({ kind })) && state.reached[id] && !state.decided.has(id),
      )
      .map(({ id }) => id),
    proven: provenBy(run, verdict),
    ignored: ignoredIn(run),
    statements: state.code.statements,
  };
}

function safingNotRun(run: Run): StatementInfo[] {
  const { stage, main, safing } = run.state;
  const interrupted = stage === 'safing' && isLive(main) && main.origin ? [main.origin] : [];
  return [...(run.setup.stand?.abandoned ?? []), ...interrupted, ...safing.toReversed()].map(({ chain }) =>
    run.info(present(chain[0])),
  );
}

function marginsOf(run: Run): AlwaysMargin[] {
  const margins = new Map(run.state.margins);
  const slack = new Map(run.state.slack);
  for (const invariant of run.state.invariants) {
    keepMargin(run, margins, invariant);
    keepSlack(run, slack, invariant);
  }
  return Array.from(margins, ([statement, least]) => {
    const tightest = slack.get(statement);
    if (!tightest) return { statement, least };
    const within = { length: run.seconds(tightest.span), time: run.seconds(tightest.cycle) };
    return { statement, least, slack: run.seconds(tightest.left), within };
  }).sort((a, b) => a.statement - b.statement);
}

function warningsOf(run: Run, logDropped: number): Diagnostic[] {
  const { pending, undecided, cutOff, reached } = run.state;
  const time = (cycle: number) => formatQuantity(run.seconds(cycle), 'SEC', 12);
  const warnings = [
    ...pending.map(({ at, request, cycle }) =>
      failureNeverBegan(at, run.variable(request.variable).name, time(cycle), time(run.plant.cycle)),
    ),
    ...neverDone(
      run,
      [...cutOff].filter((id) => !reached[id]),
    ).map(({ at, text }) => checkNeverRan(at, text)),
    ...undecided.map((check) => checkNeverDecided(run.info(check).at, run.info(check).text)),
    ...(logDropped > 0 ? [logCutShort(run.setup.program.at, MAX_LOG_ENTRIES, logDropped)] : []),
  ];
  // A statement in a loop, or in a program that is performed in several ways, would repeat its warning.
  const distinct = warnings.map((warning) => [`${warning.file}:${warning.line}:${warning.message}`, warning] as const);
  return [...new Map(distinct).values()];
}
