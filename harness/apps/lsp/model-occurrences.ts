// Finds the declarations and references in one system of a model.
import { isLocalName } from '../../model/check/blueprint.ts';
import { FUNCTIONS, type Signature } from '../../model/check/functions.ts';
import type { Definition } from '../../model/check/library.ts';
import { ROUTINES } from '../../model/check/routines.ts';
import type { Project } from '../../project/project.ts';
import type { Name, Segment } from '../../model/syntax/tree.ts';
import { forEachNode, type SyntaxNode } from '../../model/syntax/walk.ts';
import { commentAbove } from '../../core/syntax/text/comments.ts';
import { copiesIn, copyKey, occurrenceOf, variableKey, type Occurrence } from './occurrence.ts';
import { signatureOf, type Systems } from './systems.ts';

const idOf = ({ file, system }: Definition) => `${file.file}:${system.at.line}:${system.at.column}`;

export function occurrencesInSystem(definition: Definition, systems: Systems, project: Project): Occurrence[] {
  const { system, file } = definition;
  const id = idOf(definition);
  const parameters = new Set(system.parameters?.map(({ name }) => name));
  const declared = new Set(system.inits.map(({ name }) => name));
  const copies = new Set(system.copies.map(({ copy }) => copy.name));
  const found: Occurrence[] = [];

  const keysOf = (name: string, key: typeof variableKey, isOwn: boolean) => () => {
    const placements = systems.placementsOf(system);
    // In a template that nothing copies yet, a name that it does not declare may belong to any plant.
    if (!isOwn && placements.length === 0) return project.plantNames().map((plant) => key(plant, name));
    const keys = placements.map(({ plant, prefix }) => key(plant, isOwn ? prefix + name : name));
    return isOwn ? [`own ${id} ${key('', name)}`, ...keys] : keys;
  };
  const addName = (written: Name) => {
    const { name } = written;
    if (name === 'ON' || name === 'OFF') return;
    if (parameters.has(name)) return void found.push(occurrenceOf(written, `parameter ${id}`));
    const inOwnCopy = name.includes(':') && copies.has(name.slice(0, name.indexOf(':')));
    found.push(occurrenceOf(written, keysOf(name, variableKey, declared.has(name) || inOwnCopy)));
    for (const copy of copiesIn(written)) found.push(occurrenceOf(copy, keysOf(copy.name, copyKey, inOwnCopy)));
  };
  const addAll = (roots: readonly SyntaxNode[], segment?: Segment) => {
    const scope = `segment ${id} ${segment?.at.line}:${segment?.at.column}`;
    const locals: Name[] = [];
    const targets = new Set<Name>();
    const addBuiltIn = (called: Name, known: ReadonlyMap<string, Signature>) => {
      const synopsis = known.get(called.name)?.synopsis;
      if (synopsis) found.push(occurrenceOf(called, 'built-in', false, [synopsis]));
    };
    forEachNode(roots, (node) => {
      switch (node.kind) {
        case 'assign':
        case 'relay':
          return targets.add(node.target);
        case 'name':
          return isLocalName(node.name) ? locals.push(node) : addName(node);
        case 'element':
        case 'array':
          return found.push(occurrenceOf(node, `array ${id}`));
        case 'jump':
        case 'label':
          return found.push(occurrenceOf({ name: String(node.label), at: node.at }, scope, node.kind === 'label'));
        case 'call':
          return addBuiltIn(node.routine, ROUTINES);
        case 'function':
          return addBuiltIn(node, FUNCTIONS);
        case 'dif':
        case 'number':
        case 'negate':
        case 'binary':
        case 'keyword':
        case 'delays':
          return;
        default:
          return node satisfies never;
      }
    });
    const first = new Map<string, Name>();
    for (const local of [...locals.filter((local) => targets.has(local)), ...locals])
      if (!first.has(local.name)) first.set(local.name, local);
    for (const local of locals) {
      const declares = first.get(local.name) === local;
      found.push(occurrenceOf(local, scope, declares, declares ? [local.name, 'A local of its segment.'] : undefined));
    }
  };

  const signature = signatureOf(system);
  const comment = commentAbove(project.source(file.file) ?? '', system.at, system === file.systems[0]);
  found.push(occurrenceOf(system, `system ${id}`, true, [`:SYS ${signature}${comment && `\n\n${comment}`}`]));
  for (const parameter of system.parameters ?? [])
    found.push(occurrenceOf(parameter, `parameter ${id}`, true, [parameter.name, `A parameter of ${signature}.`]));
  for (const init of system.inits) {
    const about = [`:INIT ${init.type} ${init.name} ${init.words?.name ?? ''}`.trim()] as const;
    found.push(occurrenceOf(init, keysOf(init.name, variableKey, true), true, about));
    addAll([init.value]);
  }
  for (const array of system.arrays) {
    found.push(occurrenceOf(array, `array ${id}`, true, [array.name, `An array of ${system.name}.`]));
    addAll(array.bounds);
  }
  for (const copy of system.copies) {
    const copied = systems.copiedBy(copy);
    if (copied) found.push(occurrenceOf(copy.system, `system ${idOf(copied)}`));
    const about = [copy.copy.name, `A copy of ${copied ? signatureOf(copied.system) : copy.system.name}.`] as const;
    found.push(occurrenceOf(copy.copy, keysOf(copy.copy.name, copyKey, true), true, about));
    addAll(copy.args);
  }
  for (const { targets, amount, duration, perHour } of system.failures) {
    const numbers = [amount?.low, amount?.high, duration?.low, duration?.high, perHour];
    addAll([...targets, ...numbers.filter((number) => number !== undefined)]);
  }
  for (const segment of system.segments)
    addAll([...[segment.period, segment.step].filter((time) => time !== undefined), ...segment.statements], segment);
  return found;
}
