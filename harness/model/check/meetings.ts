// Which variables a section copies, adds or compares with no arithmetic on them. This knows nothing of their units, so
// it can be kept with the section, and holds through any edit of a unit.
import type { Verb } from '../../core/diagnostics/models.ts';
import type { Location } from '../../core/location.ts';
import { skippable } from './dataflow.ts';
import type { Element, ModelExpression, ModelStatement, Scalar } from './plant.ts';
import type { VariableId } from './variable.ts';
import { constantValue, forEachRead, operandsOf } from './walk.ts';
import type { SectionBody, SectionSegment } from './wired.ts';

/** Variables that must be in one unit. For `integrates` they are the integral and then its rates. */
export interface Meeting {
  readonly verb: Verb;
  /** A variable to which something has been added may count from another zero. It stands here as `~id`. */
  readonly members: readonly VariableId[];
  readonly at: Location;
  /** The system or copy. */
  readonly system: string;
}

/** The variables whose scale a value has, as in `members`. */
type Carried = readonly VariableId[];

const NONE: Carried = [];
/** Far more than a model picks one value from. It keeps a long chain of locals from taking quadratic time. */
const MAX_CARRIED = 32;

/** Gives the variable that a member of a meeting stands for. */
export const idOf = (member: VariableId): VariableId => (member < 0 ? ~member : member);
const offset = (carried: Carried): Carried => carried.map((member) => ~idOf(member));

function joined(parts: readonly Carried[]): Carried {
  const members = new Set<VariableId>();
  for (const part of parts) for (const member of part) members.add(member);
  return [...members];
}

/** Lists the meetings in all the segments of a section. */
export function meetingsOf({ segments, variables }: SectionBody): Meeting[] {
  const isContinuous = (id: VariableId) => variables[id]!.type === 'C';
  return segments.flatMap((segment) =>
    segment.inputs.some(isContinuous) ? new Walk(segment, isContinuous).meetings() : [],
  );
}

class Walk {
  readonly #segment: SectionSegment;
  readonly #isContinuous: (id: VariableId) => boolean;
  /** What each local holds, and each array element. */
  readonly #held = new Map<string, Map<string, Carried>>();
  #found: Meeting[] = [];
  /** For a variable that is converted in place, as in `P = P * 14.5`: how many meetings came before that. */
  readonly #converted = new Map<VariableId, number>();
  #at: Location;
  #readsAhead = false;

  constructor(segment: SectionSegment, isContinuous: (id: VariableId) => boolean) {
    this.#segment = segment;
    this.#isContinuous = isContinuous;
    this.#at = segment.at;
  }

  meetings(): Meeting[] {
    const { statements } = this.#segment;
    const mayBeSkipped = skippable(statements);
    const walk = () => statements.forEach((statement, index) => this.#statement(statement, mayBeSkipped[index]!));
    walk();
    if (this.#readsAhead) {
      // A local that is read before it is assigned has what the last run left in it.
      this.#found = [];
      walk();
    }
    return this.#found.filter(
      ({ verb, members }, index) => verb !== 'copies' || index >= (this.#converted.get(members[0]!) ?? 0),
    );
  }

  #statement(statement: ModelStatement, mayBeSkipped: boolean): void {
    this.#at = statement.at;
    switch (statement.kind) {
      case 'assign':
      case 'relay':
      case 'update': {
        const { target, value } = statement;
        const carried = this.#carried(value);
        const isScaled =
          target.kind === 'variable' && carried.length === 0 && this.#reads([value]).has(target.variable);
        if (isScaled && !mayBeSkipped) this.#converted.set(target.variable, this.#found.length);
        return this.#assign(target, carried, mayBeSkipped);
      }
      case 'propagate': {
        const value = this.#carried(statement.value);
        return statement.taps.forEach(({ target }) => this.#assign(target, value, false));
      }
      case 'integrate': {
        const { target, rate, low, high } = statement;
        const rates = this.#carried(rate);
        const limits = [low, high].map((limit) => (limit ? this.#carried(limit) : NONE));
        if (target.kind !== 'variable') return;
        this.#meet('integrates', [[target.variable], rates]);
        return void this.#meet('compares', [[target.variable], ...limits]);
      }
      case 'if':
        this.#carried(statement.test);
        return this.#statement(statement.then, true);
      case 'sort':
      case 'flow':
      case 'jump':
      case 'label':
        return;
      default:
        statement satisfies never;
    }
  }

  #assign(target: Scalar | Element, value: Carried, mayBeSkipped: boolean): void {
    if (target.kind === 'variable') return void this.#meet('copies', [this.#carried(target), value]);
    const [name, index] = placeOf(target);
    const cells = this.#held.get(name) ?? new Map<string, Carried>();
    const kept = mayBeSkipped || index === undefined ? (cells.get(index ?? '') ?? NONE) : NONE;
    this.#held.set(name, cells.set(index ?? '', joined([value, kept]).slice(0, MAX_CARRIED)));
  }

  #read(place: Extract<Scalar, { kind: 'local' }> | Element): Carried {
    const [name, index] = placeOf(place);
    const cells = this.#held.get(name);
    this.#readsAhead ||= !cells;
    if (!cells) return NONE;
    if (index !== undefined) return cells.get(index) ?? NONE;
    return cells.size > MAX_CARRIED ? NONE : joined([...cells.values()]);
  }

  #meet(verb: Verb, parts: readonly Carried[]): Carried {
    if (parts.filter((part) => part.length > 0).length < 2) return parts.find((part) => part.length > 0) ?? NONE;
    const members = joined(parts);
    if (members.length > 1) this.#found.push({ verb, members, at: this.#at, system: this.#segment.system });
    return members;
  }

  #carried(node: ModelExpression): Carried {
    const each = () => operandsOf(node).map((operand) => this.#carried(operand));
    switch (node.kind) {
      case 'variable':
        return this.#isContinuous(node.variable) ? [node.variable] : NONE;
      case 'local':
      case 'element':
        return this.#read(node);
      case 'number':
      case 'state':
        return NONE;
      case 'negate':
        return this.#carried(node.operand);
      case 'switch':
        return joined(each());
      case 'compare':
      case 'inside':
        this.#meet('compares', each());
        return NONE;
      case 'call':
        if (['MIN', 'MAX', 'CLAMP', 'ABS', 'INT'].includes(node.name)) return this.#meet('compares', each());
        each();
        return NONE;
      case 'arithmetic':
        return isSum(node) ? this.#sum(node) : this.#lookInside(node);
      case 'logic':
      case 'not':
      case 'lookup':
      case 'bit':
        return this.#lookInside(node);
    }
  }

  /** A chain may be thousands long, so neither this nor `#sum` goes down one by recursion. */
  #lookInside(top: ModelExpression): Carried {
    const pending = [...operandsOf(top)];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const goesOn = node.kind === 'logic' || node.kind === 'not' || (node.kind === 'arithmetic' && !isSum(node));
      if (goesOn) pending.push(...operandsOf(node));
      else this.#carried(node);
    }
    return NONE;
  }

  /** Adding changes no scale, but `PG + 14.696 - PA` has moved a zero. */
  #sum(top: ModelExpression): Carried {
    const terms: Carried[] = [];
    const others: ModelExpression[] = [];
    const pending = [top];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (isSum(node)) pending.push(...operandsOf(node).toReversed());
      else {
        const term = this.#carried(node);
        if (term.length > 0) terms.push(term);
        else others.push(node);
      }
    }
    const all = this.#meet('adds', others.length > 0 ? terms.map(offset) : terms);
    // In `C + 0.8 * C + 32` the other terms scale C, so the sum is no longer in its unit.
    const scaled = all.length > 0 ? this.#reads(others) : undefined;
    return all.some((member) => scaled?.has(idOf(member))) ? NONE : offset(all);
  }

  /** The variables that the expressions read, directly or as copies in locals. */
  #reads(expressions: readonly ModelExpression[]): Set<VariableId> {
    const ids = new Set<VariableId>();
    for (const expression of expressions)
      forEachRead(expression, (read) => {
        for (const member of read.kind === 'variable' ? [read.variable] : this.#read(read)) ids.add(idOf(member));
      });
    return ids;
  }
}

function isSum(node: ModelExpression): boolean {
  return node.kind === 'arithmetic' && (node.operator === '+' || node.operator === '-');
}

/** The index is undefined if it is worked out as the model runs. */
function placeOf(place: Extract<Scalar, { kind: 'local' }> | Element): [name: string, index: string | undefined] {
  if (place.kind === 'local') return [`local ${place.local}`, ''];
  const indices = place.indices.map(constantValue);
  return [`array ${place.array}`, indices.includes(undefined) ? undefined : indices.join()];
}
