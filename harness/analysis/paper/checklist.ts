// Turns a procedure into a checklist: a section for each program, with numbered steps. It goes by the text, so a limit
// stands as it was typed, and a program that is performed in several ways stands once.
import { placeKey, type Location } from '../../core/location.ts';
import { memoize, remember } from '../../core/remember.ts';
import { commentAbove, commentBefore } from '../../core/syntax/text/comments.ts';
import type { Definition } from '../../goal/check/directory.ts';
import { outlineOf, performsOf } from '../../goal/check/outline.ts';
import { actionsOf } from '../../goal/syntax/kinds.ts';
import { quote } from '../../goal/syntax/quote.ts';
import type * as tree from '../../goal/syntax/tree.ts';
import type { PlantNames } from '../../model/check/variable.ts';
import type { Project } from '../../project/project.ts';
import { instructionOf, type Instruction, type References } from './instructions.ts';
import { identityOf, type Identity } from './identity.ts';

export interface ChecklistStep extends Omit<Instruction, 'actions'> {
  /** Such as `4` or `4.2`. It is counted within its program, so it is the same in every paper. */
  readonly number: string;
  /** The number of its `STEP` in the source. */
  readonly label: number | undefined;
  readonly kind: tree.Statement['kind'];
  readonly tags: readonly string[];
  readonly comment: string;
  /** An action that is one short statement is `inline`: it has the number of this step, and no line of its own. */
  readonly actions: readonly {
    readonly lead: string;
    readonly steps: readonly ChecklistStep[];
    readonly inline: boolean;
  }[];
}

export interface Section {
  readonly number: number;
  readonly name: string;
  readonly at: Location;
  readonly revision: string | undefined;
  readonly comment: string;
  readonly parameters: readonly string[];
  /** Its header statements but `USE`, as they are written. */
  readonly header: readonly string[];
  readonly steps: readonly ChecklistStep[];
}

export interface Checklist extends Identity {
  readonly sections: readonly Section[];
  /** Each tag that a step has, with the text that the list of requirements gives it. */
  readonly requirements: ReadonlyMap<string, string | undefined>;
}

/** The first root names the paper. Neither the roots nor what they perform may have errors. */
export function checklistOf(project: Project, roots: readonly Definition[], plant: PlantNames | undefined): Checklist {
  const programs = inOrderOfUse(project.performedBy(roots));
  const sections = programs.map((definition, index) => sectionOf(definition, index + 1, programs, plant));
  const texts = new Map(project.requirements().map(({ id, text }) => [id.toUpperCase(), text]));
  const tags = sections.flatMap(({ steps }) => allOf(steps)).flatMap((step) => step.tags);
  return {
    ...identityOf(project, programs, plant),
    sections,
    requirements: new Map(
      tags.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).map((tag) => [tag, texts.get(tag)]),
    ),
  };
}

export const stepName = (program: string, number: string) => `${program}, step\u00a0${number}`;

/** Lists steps and all that are nested in them, in their order. */
export function allOf(steps: readonly ChecklistStep[]): ChecklistStep[] {
  return steps.flatMap((step) => [step, ...step.actions.flatMap((action) => allOf(action.steps))]);
}

/** A name means the file's own program if it has one. */
function calleeOf(name: string, file: tree.GoalFile, all: readonly Definition[]): Definition | undefined {
  const named = all.filter(({ program }) => program.name === name);
  return named.find((each) => each.file === file) ?? named[0];
}

/** Puts each program after the first that performs it, so that the paper can be read from front to back. */
function inOrderOfUse(all: readonly Definition[]): Definition[] {
  const ordered = new Set<Definition>();
  const stack = all.toReversed();
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (ordered.has(next)) continue;
    ordered.add(next);
    const { file, program } = next;
    for (const perform of performsOf(program).toReversed())
      stack.push(calleeOf(perform.program.name, file, all) ?? next);
  }
  return [...ordered];
}

/** A chain is no step itself. Each link is one, with the chain's tags, and the first takes its label. */
const stepsIn = memoize((action: tree.Action): tree.Statement[] =>
  action.flatMap((node) => {
    if (node.kind !== 'chain') return node;
    return node.action.map((link, index) => ({
      ...link,
      tags: [...node.tags, ...link.tags],
      ...(index === 0 && node.label && { label: node.label }),
    }));
  }),
);

function isInline([only, ...others]: tree.Action): boolean {
  return only !== undefined && others.length === 0 && !only.label && actionsOf(only).length === 0;
}

/** Gives the number of each statement of a program, by its `placeKey`, and the number of each label. */
export const numbersOf = memoize((program: tree.Program) => {
  const [byPlace, byLabel] = [new Map<string, string>(), new Map<number, string>()];
  const visit = (node: tree.Statement, number: string) => {
    for (const each of [node, ...(node.kind === 'direct' ? node.commands : [])]) byPlace.set(placeKey(each.at), number);
    if (node.label) byLabel.set(node.label.step, number);
    let count = 0;
    for (const steps of actionsOf(node).map(stepsIn))
      for (const step of steps) visit(step, isInline(steps) ? number : `${number}.${++count}`);
  };
  stepsIn(program.body).forEach((node, index) => visit(node, String(index + 1)));
  return { byPlace, byLabel };
});

function sectionOf(
  { file, program }: Definition,
  number: number,
  all: readonly Definition[],
  plant: PlantNames | undefined,
): Section {
  const { text } = file;
  const { byPlace, byLabel } = numbersOf(program);
  const references: References = {
    text,
    variable: (name) =>
      program.parameters.some((each) => each.kind === 'variable' && each.name === name)
        ? 'parameter'
        : plant?.variables[plant.ids.get(name) ?? -1],
    runsAlongside: ({ start }) =>
      outlineOf(program).some(({ statement, block }) => statement.start === start && block.task),
    step: ({ step }) => ({ value: `step ${byLabel.get(step)}` }),
    program({ name }) {
      const callee = calleeOf(name, file, all);
      return {
        phrase: [{ term: name }, callee ? ` (section ${all.indexOf(callee) + 1})` : ''],
        parameters: callee?.program.parameters ?? [],
      };
    },
  };
  // Several statements may share a line, and only the first of them gets the comments of that line.
  const commented = new Map<number, tree.Statement>();
  const stepOf = (node: tree.Statement): ChecklistStep => {
    const isFirst = remember(commented, node.at.line, () => node) === node;
    const { actions = [], ...instruction } = instructionOf(references, node);
    return {
      ...instruction,
      number: byPlace.get(placeKey(node.at))!,
      label: node.label?.step,
      kind: node.kind,
      tags: node.tags.map(({ name }) => name),
      comment: isFirst ? commentsOf(file, node) : '',
      actions: actions.flatMap(([lead, action]) => {
        const steps = stepsIn(action ?? []);
        return steps.length > 0 ? { lead, steps: steps.map(stepOf), inline: isInline(steps) } : [];
      }),
    };
  };
  const steps = stepsIn(program.body).map(stepOf);
  return {
    number,
    name: program.name,
    at: program.at,
    revision: program.revision,
    comment: program.implicit ? headerComment(file, program) : tidy(commentAbove(text, program.at)),
    parameters: program.parameters.map(({ name }) => name),
    header: program.header.filter(({ kind }) => kind !== 'use').map((statement) => quote(text, statement)),
    steps,
  };
}

const tidy = (comment: string) => comment.replace(/\s+/g, ' ').trim();

function headerComment({ text }: tree.GoalFile, { header: [first] }: tree.Program): string {
  return first ? tidy(commentAbove(text, first.at)) : '';
}

const lineStartsOf = memoize(({ text }: tree.GoalFile) => [
  0,
  ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
]);

/** Gives the comment above a statement, and the one that follows it on its last line. */
function commentsOf(file: tree.GoalFile, { at, label, fullEnd }: tree.Statement): string {
  const above = commentBefore(file.text, lineStartsOf(file)[(label?.at ?? at).line - 1] ?? 0);
  const beside = /^\s*;[ \t]*\$([^$]*)\$/.exec(file.text.slice(fullEnd, fullEnd + 2000))?.[1] ?? '';
  return tidy(`${above} ${beside}`);
}
