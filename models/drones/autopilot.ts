// Holds a drone's height by its MS5611, and by GPS once the barometer has been caught out. autopilot.c is its twin.
// Usage: node autopilot.mjs VEHICLE
import { createInterface } from 'node:readline';

type Readings = (name: string) => number;

const [C1, C2, C3, C4, C5, C6] = [40127n, 36924n, 23317n, 23282n, 33464n, 28312n];
/** Seconds between two `tfast` lines. */
const STEP = 0.1;
/** Metres by which the barometer may differ from the GPS, or from the estimate. */
const MAX_DISAGREEMENT = 3;

const vehicle = process.argv[2];
let ground: { pascals: number; kelvins: number } | undefined;
let [target, gps, landed, recalled, baroFault] = [0, 0, true, false, false];
let [baro, height, climb, hover] = [0, 0, 0, 50];

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** The datasheet's computation, and then the standard atmosphere from the first reading up. */
function baroHeight(d1: bigint, d2: bigint): number {
  const dT = d2 - (C5 << 8n);
  const temp = 2000n + ((dT * C6) >> 23n);
  const cold = temp < 2000n ? (temp - 2000n) ** 2n : 0n;
  const veryCold = temp < -1500n ? (temp + 1500n) ** 2n : 0n;
  const t2 = temp < 2000n ? (dT * dT) >> 31n : 0n;
  const off = (C2 << 16n) + ((C4 * dT) >> 7n) - (5n * cold) / 2n - 7n * veryCold;
  const sens = (C1 << 15n) + ((C3 * dT) >> 8n) - (5n * cold) / 4n - (11n * veryCold) / 2n;
  const pascals = Math.max(1, Number((((d1 * sens) >> 21n) - off) >> 15n));
  ground ??= { pascals, kelvins: Number(temp - t2) / 100 + 273.15 };
  return (ground.kelvins / 0.0065) * (1 - (pascals / ground.pascals) ** (1 / 5.2559));
}

function checkBarometer(reference: number, what: string): void {
  if (baroFault || Math.abs(baro - reference) <= MAX_DISAGREEMENT) return;
  baroFault = true;
  console.log(`warning ${vehicle} rejects its barometer, which disagrees with ${what}`);
}

function slow(read: Readings): void {
  [target, gps, landed] = [read('TARGET'), read('GPS'), read('LANDED') === 1];
  checkBarometer(gps, 'the GPS');
}

function fast(read: Readings): void {
  baro = baroHeight(BigInt(Math.trunc(read('D1'))), BigInt(Math.trunc(read('D2'))));
  climb += read('ACCEL') * STEP;
  height += climb * STEP;
  checkBarometer(height, 'the accelerometer');
  const miss = (baroFault ? gps : baro) - height;
  height += miss * STEP;
  climb += 0.2 * miss * STEP;

  const wanted = recalled ? -clamp(0.5 * height, 0.8, 3) : clamp(0.8 * (target - height), -3, 3);
  const resting = landed && (recalled || target <= 0);
  if (!resting) hover = clamp(hover + 4 * (wanted - climb) * STEP, 30, 70);
  const throttle = resting ? 0 : clamp(hover + 15 * (wanted - climb), 0, 100);
  console.log(`rfast ${vehicle}:THROTTLE=${throttle.toFixed(2)} ${vehicle}:BARO_FAULT=${Number(baroFault)}`);
}

console.log('GetInput:');
for await (const line of createInterface({ input: process.stdin })) {
  const [word, , ...pairs] = line.split(' ');
  const read: Readings = (name) => Number(pairs.find((pair) => pair.includes(`:${name}=`))?.split('=')[1]);
  if (word === 'tfast') fast(read);
  else if (word === 'tslow') slow(read);
  else if (word === 'interrupt') recalled = true;
  else if (word === 'report')
    console.log(`note ${vehicle} flies by ${baroFault ? 'GPS' : 'barometer'}, and hovers at ${hover.toFixed(0)} %`);
  console.log('GetInput:');
}
