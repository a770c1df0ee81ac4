// Which programs' headers count in a run. ATTACH counts in every program that is performed, since without its
// controller the plant is another plant. The campaign headers count too, unless they belong to another test.
import type { CallGraph } from '../calls.ts';
import { isCampaignStatement, isTest, type Definition } from '../directory.ts';
import type { Routine } from '../program.ts';
import type { Routines } from '../routines.ts';
import { isRecording, isReplayOf } from '../saved-tests.ts';
import type { Scope } from '../scope.ts';
import { routinesFrom } from '../walk.ts';

/** A program to be run, and all that it performs. Each list begins with the program itself. */
export interface Performed {
  readonly root: Scope;
  readonly scopes: readonly Scope[];
  readonly routines: readonly Routine[];
  /** Every routine of the plant, by the index that a `PERFORM` has. */
  readonly checked: readonly Routine[];
  /** The programs whose campaign headers count. */
  readonly campaignScopes: readonly Scope[];
}

export function performedFrom({ checked, scopes }: Routines, index: number): Performed {
  const root = scopes[index]!;
  const all = routinesFrom(checked, index);
  const shares = sharesCampaignWith(root);
  return {
    root,
    checked,
    scopes: all.map((each) => scopes[each]!),
    routines: all.map((each) => checked[each]!),
    campaignScopes: routinesFrom(checked, index, (each) => shares(scopes[each]!)).map((each) => scopes[each]!),
  };
}

/** Stands for a program alone, so that its header can be checked after its body was checked through its callers. */
export function headerOnly(root: Scope): Performed {
  return { root, scopes: [root], routines: [], checked: [], campaignScopes: [root] };
}

/** Finds the same programs as `campaignScopes`, from the syntax alone. */
export function campaignDefinitions(calls: CallGraph, root: Definition): Definition[] {
  const shares = sharesCampaignWith(root);
  const reached = new Map([[root.program, root]]);
  for (const caller of reached.values())
    for (const { callee } of calls.calleesOf(caller)) if (shares(callee)) reached.set(callee.program, callee);
  return [...reached.values()];
}

export function isCampaign(definitions: readonly Definition[]): boolean {
  return definitions.some(({ program }) => program.header.some(isCampaignStatement));
}

/** A replay or a recording repeats one run of what it performs, and is never a campaign itself. */
function sharesCampaignWith(root: Definition): (performed: Definition) => boolean {
  if (isRecording(root)) return () => false;
  return (performed) => !isTest(performed) && !isReplayOf(root.program, performed.program);
}
