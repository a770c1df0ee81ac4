// The size, the colours and the SVG shapes that all plots share.
import { element, type Attributes, type Content, type Markup } from '../markup.ts';
import { shorten } from '../../analysis/wording.ts';

export const WIDTH = 960;
export const MARGIN = 20;

/** Colour-blind readers can tell these apart. In print, line styles and labels carry the same meanings. */
export const COLOURS = {
  ink: '#1b2430',
  muted: '#5b6675',
  grid: '#e4e8ee',
  frame: '#b9c1cc',
  seen: '#0b5cad',
  truth: '#1b2430',
  good: '#1a7f4b',
  bad: '#c0262d',
  failure: '#c2600a',
  hold: '#6b4fb3',
  window: '#0b5cad',
} as const;

export type Tone = keyof typeof COLOURS;

/** Fonts differ between viewers, so layout allows this generous share of the size for a character. */
const CHARACTER_WIDTH = 0.62;

export function textWidth(text: string, size: number): number {
  return text.length * size * CHARACTER_WIDTH;
}

export interface LabelStyle {
  readonly size?: number;
  readonly tone?: Tone;
  readonly bold?: boolean;
  readonly anchor?: 'start' | 'middle' | 'end';
  /** Longer text is cut to fit, and shown whole on hovering. */
  readonly room?: number;
  /** A white outline, for text that lies over lines. */
  readonly halo?: boolean;
}

export function label(text: string, x: number, y: number, style: LabelStyle = {}): Markup {
  const { size = 11, tone = 'ink', bold, anchor, room = Infinity, halo } = style;
  const shown = shorten(text, Math.floor(room / (size * CHARACTER_WIDTH)));
  const outline = halo
    ? { stroke: '#fff', 'stroke-width': 3, 'stroke-linejoin': 'round', 'paint-order': 'stroke' }
    : {};
  const font = { 'font-size': size, 'font-weight': bold ? 600 : undefined, 'text-anchor': anchor };
  return element('text', { x, y, fill: COLOURS[tone], ...font, ...outline }, shown, shown !== text && tooltip(text));
}

export function tooltip(text: string): Markup {
  return element('title', {}, text);
}

export function line(x1: number, y1: number, x2: number, y2: number, tone: Tone, more: Attributes = {}): Markup {
  return element('line', { x1, y1, x2, y2, stroke: COLOURS[tone], ...more });
}

/** A box is never thinner than a pixel, so that the shortest span still shows. */
export function box(x1: number, y1: number, x2: number, y2: number, tone: Tone, opacity = 1, hover?: string): Markup {
  const size = { width: Math.max(1, x2 - x1), height: Math.max(0, y2 - y1) };
  const paint = { fill: COLOURS[tone], 'fill-opacity': opacity };
  return element('rect', { x: x1, y: y1, ...size, ...paint }, hover !== undefined && tooltip(hover));
}

export interface Heading {
  readonly title: string;
  readonly subtitle: string;
  readonly tone: Tone;
}

export const HEADING_HEIGHT = 58;

/** A whole picture. It has no script, no style sheet and no link, so it is safe as a file, an attachment or part of a page. */
export function picture({ title, subtitle, tone }: Heading, height: number, ...content: Content[]): string {
  const room = WIDTH - 2 * MARGIN;
  const root = {
    xmlns: 'http://www.w3.org/2000/svg',
    viewBox: `0 0 ${WIDTH} ${Math.ceil(height)}`,
    width: WIDTH,
    height: Math.ceil(height),
    role: 'img',
    'aria-label': `${title}. ${subtitle}`,
    'font-family': "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
  };
  return element(
    'svg',
    root,
    element('rect', { width: '100%', height: '100%', fill: '#fff' }),
    label(title, MARGIN, 26, { size: 14, bold: true, room: room * 0.92 }),
    label(subtitle, MARGIN, 45, { size: 12, tone, room }),
    content,
  ).markup;
}
