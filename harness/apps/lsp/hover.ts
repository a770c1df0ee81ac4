// Writes the hover text for a name.
import type { Hover } from 'vscode-languageserver';
import { WIRES } from '../../formats/wires/cell.ts';
import { declaredModesOf } from '../../model/check/declared-modes.ts';
import { describeMode } from '../../model/check/failure-text.ts';
import type { Variable } from '../../model/check/variable.ts';
import { countOf, ON_OFF } from '../../core/words.ts';
import type { Project } from '../../project/project.ts';
import { formatValue, measureOf } from '../../analysis/wording.ts';
import { rangeOf, variableOfKey, type Occurrence } from './occurrence.ts';
import { namesOf } from './names.ts';

/** A name in a template stands for one variable in each copy. A hover shows at most this many. */
const MAX_VARIABLES = 3;

export function describe(project: Project, occurrence: Occurrence): Hover | null {
  const variables = [...new Set(occurrence.keys())].flatMap((key) => {
    const { plant, name = '' } = variableOfKey(key) ?? {};
    const names = plant === undefined ? undefined : project.plant(plant)?.names;
    return names?.variables[names.ids.get(name) ?? -1] ?? [];
  });
  const more = variables.length - MAX_VARIABLES;
  const about = namesOf(project)
    .referencesTo(occurrence)
    .find((other) => other.about)?.about;
  const sections = variables.length > 0 ? variables.slice(0, MAX_VARIABLES).map(aboutVariable) : about ? [about] : [];
  if (sections.length === 0) return null;
  const paragraphs = sections.flatMap(([code, ...prose]) => [fenced(code), ...prose.map(plain)]);
  if (more > 0) paragraphs.push(`And ${countOf(more, 'more variable')}.`);
  return { contents: { kind: 'markdown', value: paragraphs.join('\n\n') }, range: rangeOf(occurrence.at) };
}

/** Gives a summary such as `continuous, GAL, sensor`. */
export function summarize({ type, unit, states = ON_OFF, role }: Variable): string {
  return [...(type === 'C' ? ['continuous', unit] : ['discrete', states.join('/')]), role].filter(Boolean).join(', ');
}

function aboutVariable(variable: Variable): readonly [string, ...string[]] {
  const { name, description, low, high, alarmLow, alarmHigh, initial, console, hardware, computed } = variable;
  const show = (value: number) => formatValue(value, measureOf(variable));
  const span = (what: string, from?: number, to?: number) => {
    if (from === undefined) return to !== undefined && `${what} up to ${show(to)}.`;
    return `${what} from ${show(from)}${to === undefined ? '' : ` to ${show(to)}`}.`;
  };
  const facts = [
    span('Range', low, high),
    span('No alarm', alarmLow, alarmHigh),
    `Starts at ${show(initial)}.`,
    computed ? 'A model computes it.' : 'No model computes it.',
    console && `Console: ${console}.`,
    hardware && `Hardware: ${hardware}.`,
    ...WIRES.map((wire) => variable[wire] && `On ${wire}: ${variable[wire]}.`),
  ];
  const modes = declaredModesOf(variable).map((mode) => `${mode.words[0]} (${describeMode(variable, mode)})`);
  return [
    `${name}: ${summarize(variable)}`,
    ...(description ? [description] : []),
    facts.filter(Boolean).join(' '),
    ...(modes.length > 0 ? [`Failure modes: ${modes.join('; ')}.`] : []),
  ];
}

/** Escapes Markdown, so that a description cannot become a link or a picture. */
function plain(text: string): string {
  return text.replace(/[\\`*_[\]<>#&~|!]|^[-+=]/g, '\\$&');
}

function fenced(code: string): string {
  return `\`\`\`text\n${code.replaceAll('```', "'''")}\n\`\`\``;
}
