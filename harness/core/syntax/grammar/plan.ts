// Records how a statement was derived, and replays that on other tokens of the same kinds to build their tree.
import { MAX_NESTING, MAX_OPERATOR_CHAIN } from '../../limits.ts';
import type { Token } from '../text/token.ts';
import type { Alternative, Depth } from './rules.ts';

/** How nearley derived some tokens from a rule. It holds their indices, so it serves any statement of the same shape. */
export type Derivation = number | Branch;

interface Branch {
  readonly build: NonNullable<Alternative['build']>;
  readonly children: readonly Derivation[];
  readonly first: number;
  readonly last: number;
  readonly nesting: number;
  readonly chain: number;
}

/** A derivation with every child before its parent, so that building a tree needs no recursion. */
export type Plan = readonly Derivation[];

/** This is thrown from inside nearley, which would otherwise take quadratic time over deep recursion on the right. */
export class TooDeep extends Error {
  readonly depth: Depth;

  constructor(depth: Depth) {
    super(depth);
    this.depth = depth;
  }
}

export function derive({ build, depth }: Alternative, children: Derivation[], first: number): Derivation | undefined {
  if (!build) return children[0];
  let [nesting, chain, last] = [0, 0, first - 1];
  for (const child of children) {
    last = typeof child === 'number' ? child : child.last;
    if (typeof child === 'number') continue;
    nesting = Math.max(nesting, child.nesting);
    chain = Math.max(chain, child.chain);
  }
  if (depth === 'nesting' && ++nesting > MAX_NESTING) throw new TooDeep(depth);
  if (depth === 'chain' && ++chain > MAX_OPERATOR_CHAIN) throw new TooDeep(depth);
  return { build, children, first, last, nesting, chain };
}

export function planOf(root: Derivation): Plan {
  const reversed: Derivation[] = [];
  const pending = [root];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    reversed.push(next);
    if (typeof next !== 'number') pending.push(...next.children);
  }
  return reversed.reverse();
}

export function buildTree(plan: Plan, tokens: readonly Token[]): unknown {
  const stack: unknown[] = [];
  let top = 0;
  for (const step of plan) {
    if (typeof step === 'number') {
      stack[top++] = tokens[step];
      continue;
    }
    const values = stack.slice(top - step.children.length, top);
    top -= values.length;
    // `Rule.or` has checked the types of the values. Only an empty alternative, which reads none, can lack its tokens.
    stack[top++] = step.build(values as never, tokens[step.first] as Token, tokens[step.last] as Token);
  }
  return stack[0];
}
