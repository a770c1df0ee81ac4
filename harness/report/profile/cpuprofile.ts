// Renders a profile as a `.cpuprofile` file.
import type { Profile } from '../../analysis/profile/profile.ts';
import { mean, sum } from '../../analysis/profile/statistics.ts';
import { type CallNode, treeOf } from './tree.ts';

/** The format of Chrome's DevTools, which VS Code and speedscope read too. It spans one run, with the samples in the order of the tree. */
export function cpuProfile(profile: Profile): object {
  const nodes: object[] = [];
  const samples: number[] = [];
  let ids = 0;

  function add({ name, at, children, samples: total }: Pick<CallNode, 'name' | 'at' | 'children' | 'samples'>): number {
    const id = ++ids;
    const hitCount = total - sum(Array.from(children.values(), (child) => child.samples));
    const callFrame = {
      functionName: name,
      scriptId: '0',
      url: at?.file ?? '',
      lineNumber: (at?.line ?? 0) - 1,
      columnNumber: at ? 0 : -1,
    };
    const node = { id, callFrame, hitCount, children: [] as number[] };
    nodes.push(node);
    for (let hit = 0; hit < hitCount; hit++) samples.push(id);
    node.children = Array.from(children.values(), add);
    return id;
  }
  const program = treeOf(profile);
  add({ name: '(root)', children: new Map([[program.name, program]]), samples: program.samples });

  const microseconds = Math.max(1, Math.round((mean(profile.rounds) * 1e6) / Math.max(1, samples.length)));
  return {
    nodes,
    startTime: 0,
    endTime: microseconds * samples.length,
    samples,
    timeDeltas: samples.map(() => microseconds),
  };
}
