// Draws the plots of a run, from its timeline and from the signals that analysis/charts has sampled.
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import type { Outcome } from '../../executive/record.ts';
import type { CheckChart, MarginChart } from '../../analysis/charts/charts.ts';
import type { SampledSignal } from '../../analysis/charts/signals.ts';
import type { Decision } from '../../analysis/recording/recorder.ts';
import { momentAt, type Span, type Timeline, type TimelineEntry } from '../../analysis/recording/timeline.ts';
import { describeMargin, formatElapsed, formatMoment } from '../../analysis/wording.ts';
import type { Heading, Tone } from './canvas.ts';
import { drawChart } from './chart.ts';
import type { Panel } from './panel.ts';
import type { Lane } from './spans.ts';
import { drawTimeline } from './timeline.ts';

export type RunEnding = Pick<Outcome, 'program' | 'passed' | 'reason'> & { readonly verdict: string };

/** A program that took less than this share of the run is not drawn, since its bar would be too thin to see. */
const MIN_BAR = 0.004;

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

function headingOf({ program, verdict, passed, reason }: RunEnding, { end }: Timeline): Heading {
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
export function plotTimeline(ending: RunEnding, timeline: Timeline): string {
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

/** Draws some variables over the whole run. */
export function plotVariables(signals: readonly SampledSignal[], ending: RunEnding, timeline: Timeline): string {
  return drawChart({
    ...headingOf(ending, timeline),
    from: 0,
    to: timeline.end.time,
    clock: timeline.clock,
    lanes: lanesOf(timeline),
    panels: panelsOf(signals, timeline),
  });
}

/** Draws the check that a run's verdict goes back to. */
export function plotVerdict(chart: CheckChart, { verdict, reason }: RunEnding, timeline: Timeline): string {
  const { result } = chart.decision;
  const event = result?.passed === false ? 'failed' : verdict === 'scrub' ? 'called the scrub' : 'still waiting';
  const account = result ? `expected ${result.subject} ${result.expected}, was ${result.actual}` : (reason ?? '');
  return plotCheck(chart, { event, tone: 'bad', account }, timeline);
}

/** Draws a check that held, at the moment when it had the least to spare. */
export function plotMargin(chart: MarginChart, timeline: Timeline): string {
  const { margin } = chart;
  const event = margin.of === 'time' ? 'came true' : 'least margin';
  return plotCheck(
    chart,
    { event, tone: 'good', account: `was ${margin.actual}, ${describeMargin(margin)}` },
    timeline,
  );
}

interface Caption {
  /** A word or two for the marked moment, such as `failed`. */
  readonly event: string;
  readonly tone: Tone;
  /** What the check came to, in one line. */
  readonly account: string;
}

function plotCheck(chart: CheckChart, { event, tone, account }: Caption, timeline: Timeline): string {
  const { statement, decision, from, to, signals } = chart;
  const { time } = decision;
  return drawChart({
    title: [...statement.tags.map((tag) => `[${tag}]`), statement.text].join(' '),
    subtitle: `${describeLocation(statement.at)}: ${account}`,
    tone,
    from,
    to,
    mark: { time, tone, text: `${event} at ${formatMoment(momentAt(time, timeline.clock))}` },
    clock: timeline.clock,
    lanes: [{ name: 'window', tone: 'window', spans: windowOf(decision) }, ...lanesOf(timeline)],
    panels: panelsOf(signals, timeline),
  });
}

function panelsOf(signals: readonly SampledSignal[], { holds }: Timeline): Panel[] {
  return signals.map((signal) => ({
    ...signal,
    shading: [
      { name: 'holds', tone: 'hold', spans: holds },
      { name: 'failures', tone: 'failure', spans: signal.failures },
    ],
  }));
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
