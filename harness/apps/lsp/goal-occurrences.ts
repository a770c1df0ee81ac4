// Finds the declarations and references in a GOAL program.
import type { Project } from '../../project/project.ts';
import type {
  GoalFile,
  HeaderStatement,
  Label,
  Name,
  Program,
  Statement,
  Target,
  Value,
} from '../../goal/syntax/tree.ts';
import { countOf } from '../../core/words.ts';
import { isSelected } from '../../goal/check/headers/targets.ts';
import { quote } from '../../goal/syntax/quote.ts';
import { commentAbove } from '../../core/syntax/text/comments.ts';
import { copiesIn, copyKey, occurrenceOf, variableKey, type Occurrence } from './occurrence.ts';
import { walk } from '../../core/syntax/walk.ts';

/** The hover of a pattern or a role names at most this many of its variables. */
const NAMES_SHOWN = 20;

export const BUILT_IN: ReadonlyMap<string, string> = new Map([
  ['CDT', 'The countdown clock, in seconds.'],
  ['ELAPSED', 'The time since the run began, in seconds.'],
  ['HOLDING', 'ON while a started count is held.'],
]);

/** A program with no `USE` runs against its caller's plant, which may be any. */
export function plantsOf(program: Program | undefined, project: Project): readonly string[] {
  const used = program?.header.flatMap((statement) => (statement.kind === 'use' ? statement.name.name : [])) ?? [];
  return used.length > 0 ? used : project.plantNames();
}

/** Gives a heading such as `SUBROUTINE (RUN FOR) WITH <COMMAND>, (SPELL)`. */
export function headingOf({ kind, name, parameters }: Program): string {
  const list = parameters.map((parameter) =>
    parameter.kind === 'local' ? `(${parameter.name})` : `<${parameter.name}>`,
  );
  return `${kind.toUpperCase()} (${name})${list.length > 0 ? ` WITH ${list.join(', ')}` : ''}`;
}

export function occurrencesInProgram(program: Program, file: GoalFile, project: Project): Occurrence[] {
  const id = `${file.file}:${program.at.line}:${program.at.column}`;
  const plants = plantsOf(program, project);
  const comment = program.implicit ? '' : commentAbove(file.text, program.at);
  // A program that is named after its file has no name in the text, so it is placed at the start.
  const at = program.implicit ? { ...program.at, length: 0 } : program.at;
  const about = [headingOf(program), ...(comment ? [comment.replace(/\s+/g, ' ')] : [])] as const;
  const found = [occurrenceOf({ name: program.name, at }, `program ${file.file}`, true, about)];
  const declarations = new Set<Value>();
  const addStep = ({ step, at }: Label, declares: boolean) =>
    found.push(occurrenceOf({ name: String(step), at }, `step ${id}`, declares));
  const addOperatorSteps = (names: readonly Name[]) =>
    found.push(...names.map((name) => occurrenceOf(name, 'operator step')));

  for (const parameter of program.parameters) {
    const about = [file.text.slice(parameter.start, parameter.end), `A parameter of (${program.name}).`] as const;
    found.push(occurrenceOf(parameter, `parameter ${parameter.kind} ${id}`, true, about));
  }
  const isParameter = (value: Value & { name: string }) =>
    program.parameters.some(({ kind, name }) => kind === value.kind && name === value.name);

  walk<Statement | HeaderStatement | Value | Target>([program.header, program.body], (node) => {
    if ('tags' in node) {
      for (const tag of node.tags) found.push(occurrenceOf(tag, 'tag'));
      if (node.label) addStep(node.label, true);
    }
    switch (node.kind) {
      case 'variable': {
        if (isParameter(node)) return found.push(occurrenceOf(node, `parameter variable ${id}`));
        const builtIn = BUILT_IN.get(node.name);
        if (builtIn) return found.push(occurrenceOf(node, 'built-in', false, [`<${node.name}>`, builtIn]));
        const written = file.text.slice(node.start, node.end).toUpperCase();
        const column = node.at.column + written.indexOf(node.name, written.indexOf('<')) - written.indexOf('<');
        for (const copy of copiesIn(node, column))
          found.push(occurrenceOf(copy, () => plants.map((plant) => copyKey(plant, copy.name))));
        return found.push(occurrenceOf(node, () => plants.map((plant) => variableKey(plant, node.name))));
      }
      case 'pattern':
      case 'role':
      case 'everything': {
        const variables = plants.flatMap((plant) => project.plant(plant)?.names.variables ?? []);
        const names = variables.filter((variable) => isSelected(node, variable)).map(({ name }) => name);
        const shown = [...names.slice(0, NAMES_SHOWN), ...(names.length > NAMES_SHOWN ? ['…'] : [])].join(', ');
        const name = quote(file.text, node);
        const about = [name, `Matches ${countOf(names.length, 'variable')}${shown && `: ${shown}`}`] as const;
        return found.push(occurrenceOf({ name, at: node.at }, `selection ${id}`, false, about));
      }
      case 'declare':
        return node.locals.forEach(({ local, value }) => {
          declarations.add(local);
          const initial = value ? ` = ${file.text.slice(value.start, value.end)}` : '';
          found.push(
            occurrenceOf(local, `local ${id}`, true, [`DECLARE ${node.type.toUpperCase()} (${local.name})${initial}`]),
          );
        });
      case 'cases':
        declarations.add(node.local);
        return found.push(occurrenceOf(node.local, `local ${id}`, true, [quote(file.text, node)]));
      case 'local':
        return (
          declarations.has(node) ||
          found.push(occurrenceOf(node, `${isParameter(node) ? 'parameter ' : ''}local ${id}`))
        );
      case 'perform':
      case 'releaseProgram':
        return found.push(occurrenceOf(node.program, () => programKeys(node.program.name, file, project)));
      case 'goto':
      case 'releaseStep':
        return addStep(node.target, false);
      case 'use':
        return found.push(occurrenceOf(node.name, 'plant'));
      case 'confirm':
      case 'direct':
      case 'enter': {
        // The name of an `ENTER` is first of all its local, so the step is declared at the verb.
        const at = node.kind === 'enter' ? { ...node.at, length: 'ENTER'.length } : node.step.at;
        return found.push(occurrenceOf({ name: node.step.name, at }, 'operator step', true, [quote(file.text, node)]));
      }
      case 'slip':
      case 'answer':
      case 'stepTakes':
        return addOperatorSteps([node.step]);
      case 'maySlip':
        return addOperatorSteps([...node.steps, ...node.exceptions]);
      case 'accept':
        addOperatorSteps(node.steps);
        return found.push(occurrenceOf(node.tag, 'tag'));
      // These name nothing themselves. The walk goes on to their parts.
      case 'abs':
      case 'aftermath':
      case 'always':
      case 'apply':
      case 'arithmetic':
      case 'attach':
      case 'branch':
      case 'casesFrom':
      case 'chain':
      case 'concurrently':
      case 'countdown':
      case 'cycle':
      case 'every':
      case 'expect':
      case 'fail':
      case 'finally':
      case 'holdCountdown':
      case 'invalid':
      case 'let':
      case 'mayFail':
      case 'mayVary':
      case 'mayVaryNoise':
      case 'meanwhile':
      case 'negate':
      case 'noiseSeed':
      case 'number':
      case 'onScrub':
      case 'operator':
      case 'operatorTakes':
      case 'print':
      case 'read':
      case 'releaseAll':
      case 'reset':
      case 'resumeCountdown':
      case 'runs':
      case 'scrub':
      case 'sequence':
      case 'set':
      case 'startCountdown':
      case 'terminate':
      case 'timeLimit':
      case 'tolerate':
      case 'unsupported':
      case 'verify':
      case 'wait':
      case 'when':
      case 'whenever':
      case 'word':
        return;
    }
  });
  return found;
}

/** A name means the file's own program if it has one, and otherwise any such program of the project. */
function programKeys(name: string, from: GoalFile, project: Project): string[] {
  const has = ({ programs }: GoalFile) => programs.some((program) => program.name === name);
  return (has(from) ? [from] : project.goalFiles().filter(has)).map(({ file }) => `program ${file} ${name}`);
}
