// Arranges the samples of a profile as a call tree.
import type { Profile } from '../../analysis/profile/profile.ts';

/** The samples as a call tree: program, system, copy, segment, line. */
export interface CallNode {
  readonly name: string;
  readonly kind: 'program' | 'executive' | 'system' | 'segment' | 'line';
  readonly at?: { readonly file: string; readonly line: number };
  readonly children: Map<string, CallNode>;
  /** The count includes the samples of its children. */
  samples: number;
}

export function treeOf(profile: Profile): CallNode {
  const root: CallNode = { name: profile.program, kind: 'program', children: new Map(), samples: 0 };
  const add = (path: readonly Pick<CallNode, 'name' | 'kind' | 'at'>[], samples: number) => {
    if (samples === 0) return;
    let frame = root;
    root.samples += samples;
    for (const step of path) {
      const key = `${step.kind} ${step.name} ${step.at?.line}`;
      const child = frame.children.get(key) ?? { ...step, children: new Map<string, CallNode>(), samples: 0 };
      frame.children.set(key, child);
      child.samples += samples;
      frame = child;
    }
  };
  for (const { system, name, file, line, lines } of profile.segments) {
    const systems = system.split(':').map((part) => ({ name: part, kind: 'system' as const }));
    for (const { text, samples, ...at } of lines)
      add(
        [
          ...systems,
          { name, kind: 'segment', at: { file, line } },
          { name: text, kind: 'line', at: { file: at.file, line: at.line } },
        ],
        samples,
      );
  }
  for (const { name, samples } of profile.executive) add([{ name, kind: 'executive' }], samples);
  return root;
}
