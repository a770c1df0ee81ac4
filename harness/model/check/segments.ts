// Checks each segment of a section, and lists its inputs and outputs.
import { claimMemory } from '../../core/memory.ts';
import type { Segment as SegmentNode, Statement } from '../syntax/tree.ts';
import { Assignments } from './assignments.ts';
import { constantOf, requireNumber, SOME_TIME } from './constants.ts';
import { selfReadingIn } from './dataflow.ts';
import { Expressions } from './expressions.ts';
import { SegmentContext } from './segment-context.ts';
import type { Instance } from './instance.ts';
import { checkJumps } from './jumps.ts';
import { localsOf } from './locals.ts';
import type { ModelStatement } from './plant.ts';
import { Scope } from './scope.ts';
import type { SectionTable } from './section-table.ts';
import { STATEMENT_KINDS } from './statement-kinds.ts';
import { checkStatement } from './statements.ts';
import type { VariableId } from './variable.ts';
import type { SectionSegment } from './wired.ts';

/** A segment, and what ordering it needs besides. */
export interface CheckedSegment {
  readonly segment: SectionSegment;
  /** The variables that it can assign with no delay. A `PROP` tap cannot, nor can a relay with both delays above 0. */
  readonly immediate: readonly VariableId[];
  /** The variables that its expressions read. */
  readonly reads: readonly VariableId[];
}

const NO_LOCALS: SectionSegment['locals'] = [];
/** A `T` that comes to one cycle, whatever the cycle is. */
const EVERY_CYCLE = 1e-6;
const isChecked = (statement: ModelStatement | undefined) => statement !== undefined;

/** Checks the segments of the systems and copies, and returns them in that order. */
export function checkSegments(
  instances: readonly Instance[],
  table: SectionTable,
  arrays: ReadonlyMap<Instance, Scope['arrays']>,
): CheckedSegment[] {
  const assignments = new Assignments(table);
  const drafts: CheckedSegment[] = [];
  const marks = new Marks();

  const add = (head: SegmentNode, nodes: readonly Statement[], scope: Scope) => {
    const { kind, name, oncePerCycle, at } = head;
    claimMemory(at);
    const { instance, noises } = scope;
    const context = new SegmentContext(kind, scope, localsOf(nodes, scope));
    const expressions = new Expressions(context);
    const checked = nodes.map((node) => checkStatement(node, context, expressions));
    const statements = checked.every(isChecked) ? checked : checked.filter(isChecked);
    const isStraight = !statements.some(({ kind }) => STATEMENT_KINDS[kind].isControl);
    if (!isStraight) checkJumps(statements, instance);

    const segment = {
      kind,
      name: name?.name,
      system: instance.path,
      at: kind === 'DMOD' ? nodes[0]!.at : at,
      period: periodOf(head, scope),
      ...(head.step && { fitsCycle: true as const }),
      ...(scope.noises > noises && { hasNoise: true as const }),
      oncePerCycle,
      locals: context.locals.size ? describeLocals(context) : NO_LOCALS,
      statements,
      inputs: context.reads,
      outputs: context.reads,
    };
    const { assigned, immediate, integrated } = assignments.add(segment, instance, isStraight);
    // Few segments read what they assign, and only those need a closer look.
    marks.distinct(context.reads);
    if (assigned.some((id) => marks.has(id))) {
      for (const id of selfReadingIn(segment)) table.variables[id]!.selfReading = true;
    }
    segment.inputs = marks.distinct(integrated.length ? context.reads.concat(integrated) : context.reads);
    segment.outputs = marks.distinct(integrated.length ? assigned.concat(integrated) : assigned);
    if (segment.hasNoise) for (const id of segment.outputs) table.variables[id]!.noisy = true;
    drafts.push({ segment, immediate: marks.distinct(immediate), reads: context.reads });
  };

  for (const instance of instances) {
    const scope = new Scope(instance, table, arrays.get(instance));
    for (const node of instance.blueprint.system.segments) {
      scope.startSegment();
      if (node.kind !== 'DMOD') add(node, node.statements, scope);
      else for (const statement of node.statements) add(node, [statement], scope);
    }
  }
  return drafts;
}

/** Gives the shorter of a CMOD's `T` and its `step`. A `step` that is a variable may be of any length. */
function periodOf({ kind, period, step }: SegmentNode, scope: Scope): number | undefined {
  const stated = period && requireNumber(period, scope.instance, 'The T of a CMOD', SOME_TIME);
  if (stated === undefined || !step) return stated;
  new Expressions(new SegmentContext(kind, scope, new Map())).check(step, 'C', 'the step of a CMOD');
  const constant = constantOf(step, scope.instance);
  return Math.max(EVERY_CYCLE, constant?.kind === 'number' ? Math.min(stated, constant.value) : 0);
}

function describeLocals({ locals }: SegmentContext): SectionSegment['locals'] {
  return [...locals].map(([name, { type }]) => ({ name, type: type === 'C' ? 'C' : 'D' }));
}

/** A set of variables that costs nothing to empty. */
class Marks {
  readonly #marks: number[] = [];
  #current = 0;

  /** Makes these the set's members, and returns them without repeats. */
  distinct(ids: readonly VariableId[]): VariableId[] {
    this.#current++;
    const members = [];
    for (const id of ids) {
      if (!this.has(id)) members.push(id);
      while (this.#marks.length < id) this.#marks.push(0);
      this.#marks[id] = this.#current;
    }
    // A copy has no spare room, which would be most of a large plant's memory.
    return members.slice();
  }

  has(id: VariableId): boolean {
    return this.#marks[id] === this.#current;
  }
}
