// Checks a link file against the plant that a program attaches it to.
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import type { Header } from '../../goal/check/header.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { fmuOfOtherPlant } from '../../core/diagnostics/fmus.ts';
import * as problem from '../../core/diagnostics/links.ts';
import { bypassesFailure } from '../../core/diagnostics/procedures.ts';
import { ambiguousFile } from '../../core/diagnostics/project.ts';
import type { Location } from '../../core/location.ts';
import { nearest } from '../../core/nearest.ts';
import { timebaseOf, toCycles, toSeconds } from '../../core/time.ts';
import { startOf, type SourceFile } from '../source-file.ts';
import type { JsonPath } from './json.ts';
import { isFmuLink, pathOfListed, readLinkFile, whyUnread, type LinkFile } from './link-file.ts';
import { CLOCKS, SPEEDS, type Clock, type Link, type Loop, type Speed } from '../../links/link.ts';

type Files = ReadonlyMap<string, SourceFile>;

/** Checks what does not depend on the program that attaches the link. */
export function checkLinkFile(source: SourceFile, all: Files) {
  // The link of an FMU is checked with its plant.
  const { file, diagnostics: found } = isFmuLink(source) ? { diagnostics: [] } : readLinkFile(source);
  const diagnostics = [...found];
  const files = new Map<string, Uint8Array>();
  for (const other of all.values())
    if (other.kind === 'link' && other.name === source.name && other !== source)
      diagnostics.push(ambiguousFile(startOf(source.path), `the link ${source.name}`, other.path));
  file?.settings.files.forEach((listed, index) => {
    const path = pathOfListed(source, listed);
    const content = path === undefined ? undefined : all.get(path)?.content;
    if (content instanceof Uint8Array) return void files.set(path!, content);
    diagnostics.push(problem.linkFileMissing(file.locate(['files', index]), listed, whyUnread(content)));
  });
  return { file, files, diagnostics };
}

/** Checks the links that a program attaches. They may be run only if none of the diagnostics is an error. */
export function checkLinks(header: Header, names: PlantNames, all: Files, root: string | undefined) {
  const links: Link[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const { name, at } of header.links) {
    const source = [...all.values()].find((file) => file.kind === 'link' && file.name === name)!;
    const { file, files, diagnostics: found } = checkLinkFile(source, all);
    diagnostics.push(...found);
    if (isFmuLink(source)) diagnostics.push(fmuOfOtherPlant(at, name, names.name));
    if (!file) continue;
    const scope: Scope = { file, names, cycle: header.cycle ?? names.cycle, earlier: links, diagnostics };
    const { command, timeout } = file.settings;
    const loops = SPEEDS.flatMap((speed) => checkLoop(scope, speed) ?? []);
    links.push({ name, at, path: source.path, root, files, command, timeout, loops, interrupts: interruptsOf(scope) });
  }
  return { links, diagnostics: [...diagnostics, ...checkBypass(header, names, links)] };
}

/** A controller that is sent the truth in place of a sensor survives any failure of that sensor. */
function checkBypass({ campaign }: Header, { variables }: PlantNames, links: readonly Link[]): Diagnostic[] {
  const sentTo = ({ loops, interrupts }: Link) => [...loops.flatMap(({ send }) => send), ...interrupts];
  const sensor = campaign?.unreadSensors.find((id) => !links.some((link) => sentTo(link).includes(id)));
  if (sensor === undefined) return [];
  return links.flatMap((link) =>
    sentTo(link)
      .flatMap((id) => (typeof id === 'number' && variables[id]!.role === 'physical' ? variables[id]!.name : []))
      .map((name) =>
        bypassesFailure(link.at, `the physical variable <${name}> through ${link.path}`, variables[sensor]!.name),
      ),
  );
}

interface Scope {
  readonly file: LinkFile;
  readonly names: PlantNames;
  readonly cycle: number;
  readonly earlier: readonly Link[];
  readonly diagnostics: Diagnostic[];
}

function checkLoop(scope: Scope, speed: Speed): Loop | undefined {
  const { file, names, cycle, earlier, diagnostics } = scope;
  const written = file.settings[speed];
  if (!written) return undefined;
  const timebase = timebaseOf(cycle);
  const every = toSeconds(toCycles(written.every, timebase), timebase);
  const at = file.locate([speed, 'every']);
  if (written.every < cycle) diagnostics.push(problem.linkPeriodTooShort(at, written.every, cycle));
  else if (every - written.every > 1e-6) diagnostics.push(problem.linkPeriodRounded(at, written.every, every, cycle));

  const send = mapNames<VariableId | Clock>(
    scope,
    [speed, 'send'],
    written.send,
    (name, at) => CLOCKS.find((clock) => clock === name) ?? findReadable(scope, name, at),
  );
  const receive = mapNames(scope, [speed, 'receive'], written.receive, (name, at) => {
    const id = findVariable(scope, name, at);
    if (id === undefined) return undefined;
    const { computed, integrated } = names.variables[id]!;
    const other = earlier.find(({ loops }) => loops.some((loop) => loop.receive.has(name)));
    if (computed && !integrated) diagnostics.push(problem.linkSetsComputed(at(), name));
    if (other) diagnostics.push(problem.linkSharedOutput(at(), name, other.name));
    return id;
  });
  return { speed, every, send: [...send.values()], receive };
}

function interruptsOf(scope: Scope): VariableId[] {
  const found = mapNames(scope, ['interrupts'], scope.file.settings.interrupts, (name, at) => {
    const id = findReadable(scope, name, at);
    if (id !== undefined && scope.names.variables[id]!.type === 'C')
      scope.diagnostics.push(problem.linkContinuousInterrupt(at(), name));
    return id;
  });
  return [...found.values()];
}

function mapNames<Found>(
  { file, diagnostics }: Scope,
  path: JsonPath,
  listed: readonly string[],
  find: (name: string, at: () => Location) => Found | undefined,
): Map<string, Found> {
  const found = new Map<string, Found>();
  listed.forEach((written, index) => {
    const name = written.toUpperCase();
    const at = () => file.locate([...path, index]);
    if (found.has(name)) return void diagnostics.push(problem.linkRepeatedVariable(at(), name));
    const item = find(name, at);
    if (item !== undefined) found.set(name, item);
  });
  return found;
}

function findVariable({ names, diagnostics }: Scope, name: string, at: () => Location): VariableId | undefined {
  const id = names.ids.get(name);
  if (id === undefined)
    diagnostics.push(problem.linkUnknownVariable(at(), name, names.name, nearest(name, names.ids.keys())));
  return id;
}

function findReadable(scope: Scope, name: string, at: () => Location): VariableId | undefined {
  const id = findVariable(scope, name, at);
  if (id !== undefined && scope.names.variables[id]!.role === 'physical')
    scope.diagnostics.push(problem.linkReadsTruth(at(), name));
  return id;
}
