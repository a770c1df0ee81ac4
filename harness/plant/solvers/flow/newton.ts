// Finds the pressures that balance a pipe network's flows, by Newton's method.
import { addLink, shift, solveLinks } from './linear.ts';
import { MAX_LINKS, network } from './network.ts';

/*
 * A link's "root" is its flow over its conductance: the signed square root of its pressure drop.
 *
 * Plain Newton oscillates for ever on a link with no flow. So each step after the first replaces the tangent with the
 * chord from the link's present root to the one that the last step predicted. That is exact both for a link whose flow
 * is forced on it and for one whose drop is, and it becomes the tangent as the two meet.
 *
 * Only a tangent step can end the search, and it is not applied. It depends on the pressures alone, so solving again
 * from the answer ends at once with the same answer.
 */

/**
 * A drop below this fraction of the largest pressure or head is rounding noise, so the square root is made linear
 * there.
 */
const NOISE = 2 ** -46;
/** Tangents take over when every root is this close to its prediction. */
const CLOSE = 1e-3;
const MAX_STEPS = 200;
/** These floors keep a pressure or a conductance that decays for ever from underflowing. */
const MIN_PRESSURE = 1e-280;
const MIN_WIDTH = 1e-250;

const { pressure, place, from, to, conductance, head } = network;

/** Each link's flow. With `network.pressure`, it is the result. */
export const flow = new Float64Array(MAX_LINKS);

/** The conductance as a share of the largest. */
const width = new Float64Array(MAX_LINKS);
const root = new Float64Array(MAX_LINKS);
const predicted = new Float64Array(MAX_LINKS);
/** The change of root per unit of drop, along the tangent or the chord. */
const gain = new Float64Array(MAX_LINKS);

const scale = {
  /** The largest of the heads and of the pressures that are kept. */
  given: 0.5,
  /** The unit in which drops are measured. It is 1 unless the pressures are extreme. */
  unit: 0.5,
  noise: 0.5,
  noiseRoot: 0.5,
};

/** Balances `network`, and gives false if it did not converge. */
export function balance(): boolean {
  prepare();
  let small = false;
  for (let step = 0; step < MAX_STEPS; step++) {
    const close = findRoots();
    const tangent = step === 0 || small || close;
    solveLinearized(tangent);
    small = isStepNoise();
    if (small && tangent) {
      findFlows();
      return true;
    }
    for (let node = 0; node < network.nodes; node++) pressure[node]! += shift[place[node]!]! * scale.unit;
  }
  return false;
}

function prepare(): void {
  const { nodes, links, free } = network;
  let widest = 0;
  let kept = 0;
  let highestHead = 0;
  let allHeads = 0;
  for (let link = 0; link < links; link++) {
    widest = Math.max(widest, conductance[link]!);
    highestHead = Math.max(highestHead, Math.abs(head[link]!));
    allHeads += Math.abs(head[link]!);
  }
  for (let link = 0; link < links; link++) width[link] = Math.max(conductance[link]! / widest, MIN_WIDTH);
  for (let node = 0; node < nodes; node++) if (place[node] === free) kept = Math.max(kept, Math.abs(pressure[node]!));
  // No solution lies beyond `kept + allHeads`, so a starting value far beyond that is discarded.
  for (let node = 0; node < nodes; node++) if (Math.abs(pressure[node]!) > 2 * (kept + allHeads)) pressure[node] = 0;
  scale.given = Math.max(kept, highestHead, MIN_PRESSURE);
  scale.unit = scale.given > 1e-9 && scale.given < 1e12 ? 1 : scale.given;
}

/** Computes each link's root, and tells whether all are close to what the last step predicted. */
function findRoots(): boolean {
  const { nodes, links } = network;
  let largest = scale.given;
  for (let node = 0; node < nodes; node++) largest = Math.max(largest, Math.abs(pressure[node]!));
  const perUnit = 1 / scale.unit;
  const noise = (scale.noise = NOISE * largest * perUnit);
  const noiseRoot = (scale.noiseRoot = Math.sqrt(noise));
  let close = true;
  for (let link = 0; link < links; link++) {
    const drop = (pressure[from[link]!]! - pressure[to[link]!]! + head[link]!) * perUnit;
    const size = Math.abs(drop);
    const value = (root[link] = size <= noise ? drop / noiseRoot : Math.sign(drop) * Math.sqrt(size));
    const guess = predicted[link]!;
    const linear = size <= noise && Math.abs(guess) <= noiseRoot;
    if (!linear && Math.abs(value - guess) > CLOSE * Math.abs(value)) close = false;
  }
  return close;
}

function solveLinearized(tangent: boolean): void {
  const { links, free } = network;
  const { noiseRoot } = scale;
  for (let link = 0; link < links; link++) {
    const here = root[link]!;
    const there = tangent ? here : predicted[link]!;
    const span = Math.abs(here) + Math.abs(there);
    const linear = Math.abs(here) <= noiseRoot && Math.abs(there) <= noiseRoot;
    gain[link] = linear ? 1 / noiseRoot : here * there >= 0 ? 1 / span : span / (here * here + there * there);
    addLink(free, place[from[link]!]!, place[to[link]!]!, width[link]! * gain[link]!, width[link]! * here);
  }
  solveLinks(free);
  for (let link = 0; link < links; link++) {
    predicted[link] = root[link]! + gain[link]! * (shift[place[from[link]!]!]! - shift[place[to[link]!]!]!);
  }
}

function isStepNoise(): boolean {
  for (let at = 0; at < network.free; at++) if (!(Math.abs(shift[at]!) <= scale.noise / 2)) return false;
  return true;
}

/** The predicted roots balance more exactly than those of the rounded pressures, which matters in a wide, slow pipe. */
function findFlows(): void {
  const unitRoot = Math.sqrt(scale.unit);
  for (let link = 0; link < network.links; link++) {
    const value = predicted[link]!;
    flow[link] = Math.abs(value) <= scale.noiseRoot ? 0 : conductance[link]! * (value * unitRoot);
  }
}
