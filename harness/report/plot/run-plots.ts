import type { VariableId } from '../../model/check/variable.ts';
import { describeLocation } from '../../core/location.ts';
import { toSeconds } from '../../core/time.ts';
import { countOf } from '../../core/words.ts';
import type { Outcome, StatementInfo } from '../../executive/record.ts';
import type { Decision } from '../../analysis/recording/recorder.ts';
import { momentAt, type Span, type Timeline, type TimelineEntry } from '../../analysis/recording/timeline.ts';
import type { Replay } from '../../run/replay-types.ts';
import { formatElapsed, formatMoment } from '../../analysis/wording.ts';
import type { Heading, Tone } from './canvas.ts';
import { drawChart } from './chart.ts';
import type { Mark, Panel } from './panel.ts';
import { signalOfVariable, signalsOfCondition, tracePanels } from './signals.ts';
import type { Lane } from './spans.ts';
import { drawTimeline } from './timeline.ts';

export type Ending = Pick<Outcome, 'program' | 'passed' | 'reason'> & { readonly verdict: string };

export const MAX_PANELS = 12;
const MAX_CANDIDATES = 60;
/** Of the whole run: a program that took less would be a sliver. */
const MIN_BAR = 0.004;
const PANELS_OF_A_CHECK = 6;

const TONES: Readonly<Record<TimelineEntry['kind'], Tone>> = {
  log: 'seen',
  count: 'hold',
  hold: 'hold',
  failure: 'failure',
  recovery: 'muted',
  contingency: 'failure',
  trip: 'muted',
  scrub: 'bad',
  omitted: 'muted',
};

function headingOf({ program, verdict, passed, reason }: Ending, { end }: Timeline): Heading {
  const subtitle = `${verdict.toUpperCase()} at ${formatMoment(end)}${reason ? `: ${reason}` : ''}`;
  return { title: program, subtitle, tone: passed ? 'good' : 'bad' };
}

function lanesOf({ holds, failures }: Timeline): Lane[] {
  return [
    { name: 'holds', tone: 'hold', spans: holds, oneRow: holds.length > 2 },
    { name: 'failures', tone: 'failure', spans: failures },
  ];
}

/** The whole run: its programs, holds and failures to scale, and then its events. */
export function plotTimeline(ending: Ending, timeline: Timeline): string {
  const heading = headingOf(ending, timeline);
  const programs = timeline.programs.filter(
    ({ from, to, text }) => text !== ending.program && to - from >= timeline.end.time * MIN_BAR,
  );
  return drawTimeline({
    ...heading,
    end: timeline.end.time,
    clock: timeline.clock,
    lanes: [{ name: 'programs', tone: 'seen', spans: programs }, ...lanesOf(timeline)],
    milestones: [
      ...timeline.entries.map((entry) => ({
        ...entry,
        text: (entry.times ?? 1) > 1 ? `${entry.text} (${countOf(entry.times ?? 1, 'time')} from here on)` : entry.text,
        tone: TONES[entry.kind],
      })),
      { ...timeline.end, text: ending.verdict.toUpperCase(), tone: heading.tone },
    ],
  });
}

/** Some variables over the whole run. Of more than there is room for, those that move come first. */
export async function plotVariables(
  variables: readonly VariableId[],
  ending: Ending,
  replay: Replay,
  timeline: Timeline,
): Promise<string> {
  const signals = variables.slice(0, MAX_CANDIDATES).flatMap((variable) => signalOfVariable(variable, replay.names));
  const to = timeline.end.time;
  const traced = await tracePanels(signals, [0, to], replay, timeline);
  const rank = ({ seen, truth, states }: Panel) => (truth ? 0 : seen.length === 1 ? 3 : states ? 2 : 1);
  const chosen = traced.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_PANELS);
  const panels = traced.filter((panel) => chosen.includes(panel));
  return drawChart({
    ...headingOf(ending, timeline),
    from: 0,
    to,
    clock: timeline.clock,
    lanes: lanesOf(timeline),
    panels,
  });
}

export interface CheckPlot {
  readonly statement: StatementInfo;
  readonly decision: Decision;
  /** A word or two for the marked moment: `failed`. */
  readonly event: string;
  readonly tone: Tone;
  /** What the check came to, in a line. */
  readonly account: string;
  /** More variables to show below the check's own, such as its causes. */
  readonly related: readonly VariableId[];
}

/** The variables of a check around its decision, with its limits and its window. Undefined if it reads none. */
export async function plotCheck(plot: CheckPlot, replay: Replay, timeline: Timeline): Promise<string | undefined> {
  const { statement, decision, event, tone, account } = plot;
  if (!statement.condition) return undefined;
  const wanted = statement.kind === 'whenever' ? false : statement.kind === 'branch' ? undefined : true;
  const own = signalsOfCondition(statement.condition, wanted, decision.result?.locals, replay.names);
  if (own.length === 0) return undefined;
  const shown = own.map(({ formula }) => formula.kind === 'variable' && formula.variable);
  const related = [...new Set(plot.related)].filter((variable) => !shown.includes(variable));
  const extra = related
    .flatMap((variable) => signalOfVariable(variable, replay.names))
    .map((signal) => ({ ...signal, minor: true }));
  const signals = [...own.slice(0, MAX_PANELS), ...extra.slice(0, Math.max(0, PANELS_OF_A_CHECK - own.length))];

  const [from, to] = stretchOf(decision, timeline, toSeconds(1, replay.timebase));
  const mark: Mark = {
    time: decision.time,
    tone,
    text: `${event} at ${formatMoment(momentAt(decision.time, timeline.clock))}`,
  };
  return drawChart({
    title: [...statement.tags.map((tag) => `[${tag}]`), statement.text].join(' '),
    subtitle: `${describeLocation(statement.at)}: ${account}`,
    tone,
    from,
    to,
    mark,
    clock: timeline.clock,
    lanes: [{ name: 'window', tone: 'window', spans: windowOf(decision) }, ...lanesOf(timeline)],
    panels: await tracePanels(signals, [from, to], replay, timeline, decision),
  });
}

function windowOf({ result }: Decision): Span[] {
  if (!result) return [];
  const { window, within, holdFor, heldFrom } = result;
  const waited = within
    ? [{ from: window.from, to: window.from + within, text: `WITHIN ${formatElapsed(within)}` }]
    : [];
  return holdFor && heldFrom !== null
    ? [...waited, { from: heldFrom, to: window.to, text: `FOR ${formatElapsed(holdFor)}` }]
    : waited;
}

/** The window with a run-up, reaching back to a failure in force unless that would squeeze the window out of sight. */
function stretchOf({ time, result }: Decision, { failures, end }: Timeline, cycle: number): [number, number] {
  const opened = Math.min(time, result?.window.from ?? time);
  const least = Math.max(time - opened, 200 * cycle);
  const onsets = failures.filter(({ from, to }) => from <= time && to >= opened - least).map(({ from }) => from);
  const reach = time > opened ? Math.max(20 * (time - opened), least) : Infinity;
  const length = Math.max(least, ...onsets.map((onset) => time - onset).filter((age) => age <= reach));
  return [
    Math.max(0, time - 1.3 * length),
    Math.min(end.time, Math.max(time + 0.3 * length, opened + (result?.within ?? 0))),
  ];
}
