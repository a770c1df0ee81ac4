// Decides whether a worker may serve a campaign, and loads that campaign's sources.
import type { TrialSettings } from '../../trial.ts';
import { Project } from '../../../project/project.ts';
import type { ProjectSnapshot } from '../../../project/snapshot.ts';
import { harnessVersion } from '../../version.ts';
import { decode, VersionHeader, Announcement, PROTOCOL, Sources } from './messages.ts';

export interface Admitted {
  readonly project: Project;
  readonly sources: string;
  readonly settings: TrialSettings;
}

/** It throws the reason if the worker must refuse the campaign. */
export async function admit(
  announcementText: string,
  fetchSources: (hash: string) => Promise<string | null>,
  allowControllers: boolean,
): Promise<Admitted> {
  const { protocol, harness } = decode(VersionHeader, announcementText, 'The announcement');
  if (protocol !== PROTOCOL || harness !== harnessVersion())
    throw new Error(
      `It has goal-harness ${harnessVersion()}, and the campaign has ${harness}. Install the same on both.`,
    );

  const { sources, settings } = decode(Announcement, announcementText, 'The announcement');
  const snapshot = decode(Sources, await fetchSources(sources), 'The copy of the sources') as ProjectSnapshot;
  if (snapshot.hash !== sources) throw new Error('The sources are not those that the campaign named.');
  // The project has no root, so a controller runs from the files that came with the sources and not from this
  // machine's.
  const project = Project.fromSnapshot(snapshot);

  const { program, diagnostics } = project.checkProgram({ file: settings.file, program: settings.program });
  if (!program)
    throw new Error(`The campaign has an error: ${diagnostics.find(({ severity }) => severity === 'error')?.message}`);
  if (allowControllers) return { project, sources, settings };

  const [link] = program.header.links;
  const fmu = project.plant(program.header.plant)?.names.fmus?.[0];
  if (link ?? fmu)
    throw new Error(
      `The campaign runs the ${link ? `controller ${link.name}` : `FMU ${fmu!.name}`}, and the worker was started without --allow-controllers.`,
    );
  // A replay is GOAL text from the queue, and could have an ATTACH or a USE too. The link files are removed so that it cannot
  // start one.
  const links = snapshot.files.filter(({ kind }) => kind === 'link').map(({ path }) => [path, undefined] as const);
  return { project: project.with(Object.fromEntries(links)), sources, settings };
}
