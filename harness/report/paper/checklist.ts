// Renders a procedure as a checklist to review and sign.
import { allOf, stepName, type Checklist, type ChecklistStep, type Section } from '../../analysis/paper/checklist.ts';
import { describeLocation } from '../../core/location.ts';
import { element, html, type Content } from '../markup.ts';
import { clauseAsHtml, factsOf, formatPaper, rowOf, signatures, tableOf, tagsOf } from './page.ts';

const STYLE = `
.contents { padding: 0; list-style: none; columns: 2; font-size: 8.5pt; } .contents span { display: inline-block; width: 7mm; }
.detail, .action { margin-left: 4mm; } .lead { color: #555; } .scrub > b:first-child { text-transform: uppercase; }
.operator td { background: #eee; } .operator td:first-child { box-shadow: inset 2pt 0 #111; padding-left: 1.5mm; }
.box { display: inline-block; width: 3.4mm; height: 3.4mm; margin-right: 1.5mm; border: .75pt solid; vertical-align: -.6mm; }
.blank { margin-top: 4mm; border-top: .75pt solid; color: #555; font-size: 7pt; }
.heading td { padding-bottom: 0; border: 0; } .heading { break-after: avoid; } .nested td:first-child { color: #555; }
`;

/** What the person who works through a step writes beside it. Any other step gets a box to tick. */
const BLANKS: Partial<Record<ChecklistStep['kind'], readonly string[]>> = {
  confirm: ['Yes or no, initials'],
  direct: ['Time, initials'],
  enter: ['Value, unit', 'Initials'],
};

/** The steps that stand for the whole run, which a reviewer wants to see together. */
const SUMMARIES = [
  ['Hazards', ['always', 'finally'], 'What must never happen, and how the run must end.'],
  ['Redlines', ['whenever'], 'Each is watched from its step on, until it is stopped.'],
  [
    'Safing',
    ['onScrub'],
    'A scrub holds the count and stops the procedure. Then each of these that has been reached is carried out, the latest first.',
  ],
] as const;

export function formatChecklist(checklist: Checklist): string {
  const { sections } = checklist;
  const hasLabels = sections.some(({ steps }) => allOf(steps).some(({ label }) => label !== undefined));
  return formatPaper(
    'Procedure checklist',
    checklist,
    STYLE,
    factsOf(checklist),
    signatures('We have reviewed this procedure, as the sources named above state it.', [
      'Author',
      'Safety',
      'Test conductor',
    ]),
    sections.length > 1 && [html('h2', 'Sections'), html('ul.contents', sections.map(entryOf))],
    SUMMARIES.map(([title, kinds, about]) => summaryOf(sections, title, kinds, about)),
    sections.map(sectionOf),
    requirementsOf(checklist),
    html('p.aside', `${hasLabels ? 'S 10 marks the STEP 10 of the source. ' : ''}End of the procedure.`),
  );
}

function entryOf({ number, name }: Section): Content {
  return html('li', element('a', { href: `#section-${number}` }, html('span', String(number)), name));
}

function summaryOf(sections: readonly Section[], title: string, kinds: readonly string[], about: string): Content {
  const rows = sections.flatMap(({ name, steps }) =>
    allOf(steps)
      .filter(({ kind }) => kinds.includes(kind))
      .map((step) =>
        rowOf(html('span.aside', stepName(name, step.number)), wholeOf(step), tagsOf(tagsIn(allOf([step])))),
      ),
  );
  if (rows.length === 0) return [html('h2', title), html('p', 'These programs state none.')];
  return [html('h2', title), html('p.comment', about), tableOf([['Step', 32], [''], ['Req.', 18]], rows)];
}

const tagsIn = (steps: readonly ChecklistStep[]) => [...new Set(steps.flatMap(({ tags }) => tags))];

/** A step with all its actions, for a summary. */
function wholeOf(step: ChecklistStep): Content {
  return [
    instructionOf(step, step.kind !== 'always'),
    step.actions.map(({ lead, steps }) =>
      steps.map((each, index) => html('div.action', index === 0 && leadOf(lead), wholeOf(each))),
    ),
  ];
}

const leadOf = (lead: string): Content => lead && html('span.lead', `${lead} `);

function instructionOf({ kind, verb, clause, details = [], ifFailed }: ChecklistStep, tellsFailure = true): Content {
  return [
    html(kind === 'scrub' ? 'span.scrub' : 'span', html('b', verb), clauseAsHtml(clause)),
    details.map((detail) => html('div.detail', clauseAsHtml(detail))),
    tellsFailure && ifFailed && html('div.action.lead', ifFailed),
  ];
}

function sectionOf({ number, name, at, revision, comment, parameters, header, steps }: Section): Content {
  const aside = html('span.aside', `${revision ? `revision ${revision} · ` : ''}${describeLocation(at)}`);
  return [
    element('h2', { id: `section-${number}` }, `${number}. ${name}`, aside),
    comment && html('p.comment', comment),
    parameters.length > 0 && parametersOf(parameters, number === 1),
    header.length > 0 && html('p', 'In a simulation: ', html('code', header.join('; '))),
    tableOf(
      [['Step', 13], [''], ['Req.', 18], ['Done', 24]],
      steps.map((step) => rowsOf(step, 0)),
    ),
  ];
}

/** No step gives the first program its values, so they are written in by hand. */
function parametersOf(parameters: readonly string[], isFirst: boolean): Content {
  if (!isFirst) return html('p', 'Whoever performs it gives ', html('i', parameters.join(', ')), '.');
  return html(
    'p',
    'For this run:',
    parameters.map((name) => [' ', html('i', name), `\u00a0=\u00a0${'_'.repeat(14)}`]),
  );
}

/** Past this depth a step is indented no further, so that its words keep their room. */
const MAX_INDENT = 6;

function rowsOf(step: ChecklistStep, depth: number): Content {
  const indented = (level: number, ...content: Content[]) =>
    element('div', { style: level > 0 ? `margin-left:${4 * Math.min(level, MAX_INDENT)}mm` : undefined }, content);
  const inlineOf = ({ lead, steps: [only] }: ChecklistStep['actions'][number]) =>
    html('div.action', leadOf(lead), instructionOf(only!));
  // An action stays in the step's own row only while none before it has needed rows, so that all keep their order.
  const split = step.actions.findIndex(({ inline }) => !inline);
  const [own, apart] = split < 0 ? [step.actions, []] : [step.actions.slice(0, split), step.actions.slice(split)];
  const shown = [step, ...step.actions.flatMap(({ steps, inline }) => (inline ? steps : []))];
  const blanks = shown.flatMap(({ kind }) => BLANKS[kind] ?? []);
  const cells = [
    [step.number, step.label !== undefined && html('div.aside', `S\u00a0${step.label}`)],
    indented(depth, step.comment && html('div.comment', step.comment), instructionOf(step), own.map(inlineOf)),
    tagsOf(tagsIn(shown)),
    blanks.length > 0 ? blanks.map((words) => html('div.blank', words)) : html('span.box'),
  ];
  return [
    html(
      `tr${blanks.length > 0 ? '.operator' : ''}${depth > 0 ? '.nested' : ''}`,
      cells.map((cell) => html('td', cell)),
    ),
    apart.map((action) => {
      if (action.inline) return rowOf('', indented(depth, inlineOf(action)), '', '');
      const heading = ['', indented(depth + 1, leadOf(action.lead)), '', ''].map((cell) => html('td', cell));
      return [action.lead && html('tr.heading', heading), action.steps.map((each) => rowsOf(each, depth + 1))];
    }),
  ];
}

function requirementsOf({ requirements, sections }: Checklist): Content {
  const steps = sections.flatMap(({ name, steps }) =>
    allOf(steps).map(({ number, tags }) => ({ step: stepName(name, number), tags })),
  );
  const rows = Array.from(requirements, ([tag, text]) => {
    const places = new Set(steps.filter(({ tags }) => tags.includes(tag)).map(({ step }) => step));
    return rowOf(tagsOf([tag]), text ?? '', html('span.aside', [...places].join('; ')));
  });
  return rows.length > 0 && [html('h2', 'Requirements'), tableOf([['Req.', 20], ['Text'], ['Steps', 52]], rows)];
}
