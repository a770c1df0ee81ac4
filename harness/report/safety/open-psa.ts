// Writes fault trees in the Open-PSA Model Exchange Format, which tools for probabilistic risk assessment read.
import { SECONDS_PER_HOUR } from '../../analysis/safety/basic-events.ts';
import type { BasicEvent, FaultTree, SafetyReview } from '../../analysis/safety/review.ts';
import { element, type Attributes, type Markup } from '../markup.ts';
import {
  assumptionsOf,
  cutSetRemarks,
  eventText,
  formatProbability,
  gapsOf,
  NO_TREE,
  planShare,
  treeRemarks,
  treeTitle,
} from './wording.ts';

export function formatOpenPsa(review: SafetyReview): string {
  const { program, trees, events } = review;
  const used = new Set(trees.flatMap(({ importance }) => importance.map(({ event }) => event)));
  const model = block(
    'opsa-mef',
    {},
    label(`Fault trees of ${program}`),
    notes({
      plan: [planShare(review)],
      result: trees.length === 0 ? [NO_TREE] : [],
      assumption: assumptionsOf(review),
      gap: gapsOf(review),
    }),
    trees.map((tree) => faultTree(tree, review)),
    block(
      'model-data',
      {},
      events.filter((_, event) => used.has(event)).map((event) => basicEvent(event, review)),
    ),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${model.markup}\n`;
}

/** The format has no gate of one input, so such a gate is its input. */
function faultTree(tree: FaultTree, review: SafetyReview): Markup {
  const idsOf = (events: readonly number[]) => events.map((event) => review.events[event]!.id);
  const sets = tree.cutSets.map(({ events }) => {
    const inputs = idsOf(events).map((name) => element('basic-event', { name }));
    return inputs.length === 1 ? inputs[0]! : element('and', {}, inputs);
  });
  const setRemarks = tree.cutSets.flatMap((set) =>
    cutSetRemarks(set).map((remark) => `{${idsOf(set.events).join(', ')}}: ${remark}`),
  );
  return block(
    'define-fault-tree',
    { name: tree.id },
    block(
      'define-gate',
      { name: tree.id },
      label(`${treeTitle(tree)}: ${tree.text}`),
      notes({
        probability: [formatProbability(tree.probability)],
        remark: [...treeRemarks(tree, review), ...setRemarks],
      }),
      sets.length === 1 ? sets : block('or', {}, sets),
    ),
  );
}

/** An event whose probability is not known gets none, so that other tools refuse to compute one from it. */
function basicEvent(event: BasicEvent, { exposure }: SafetyReview): Markup {
  const { id, probability, perHour } = event;
  const float = (value: number) => element('float', { value: String(value) });
  const expression = (chance: number) =>
    perHour === null ? float(chance) : element('exponential', {}, float(perHour), float(exposure / SECONDS_PER_HOUR));
  return block(
    'define-basic-event',
    { name: id },
    label(eventText(event)),
    probability === null ? [] : expression(probability),
  );
}

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
const label = (text: string) => element('label', {}, oneLine(text));

/** The names of an element's attributes must differ, so several of a kind are numbered. */
function notes(kinds: Readonly<Record<string, readonly string[]>>): Markup {
  const attributes = Object.entries(kinds).flatMap(([kind, texts]) =>
    texts.map((text, index) =>
      element('attribute', { name: texts.length > 1 ? `${kind}-${index + 1}` : kind, value: oneLine(text) }),
    ),
  );
  return block('attributes', {}, attributes);
}

/** An element with each child on lines of its own, so that two files can be compared line by line. */
function block(name: string, attributes: Attributes, ...children: (Markup | Markup[])[]): Markup {
  const lines = children.flat().map(({ markup }) => ({ markup: `\n${markup}`.replaceAll('\n', '\n  ') }));
  return element(name, attributes, lines, '\n');
}
