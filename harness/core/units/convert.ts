// Converts numbers between units, either as readings or as differences.
import { combine, sameDimension } from './dimension.ts';
import { TURN } from './table.ts';
import { quantityOf, type Unit } from './unit.ts';

/** The converted value is `value * factor + shift`. */
export interface Conversion {
  readonly factor: number;
  readonly shift: number;
}

/** Returns the conversion for a reading, or undefined if the units measure different things. */
export function conversionBetween(from: Unit, to: Unit): Conversion | undefined {
  if (!sameDimension(from.dimension, to.dimension)) return acrossAngles(from, to);
  const shift = from.zero === undefined || to.zero === undefined ? 0 : (from.zero - to.zero) / to.scale;
  return { factor: from.scale / to.scale, shift };
}

/** Returns the conversion for a difference, such as an offset or a tolerance: 1 DEGC more is 1.8 DEGF more. */
export function scalingBetween(from: Unit, to: Unit): Conversion | undefined {
  const conversion = conversionBetween(from, to);
  return conversion && { factor: conversion.factor, shift: 0 };
}

export function zerosDiffer(left: Unit, right: Unit): boolean {
  return left.zero !== undefined && right.zero !== undefined && left.zero !== right.zero;
}

/** Whether a number means something else in the one than in the other. `V` and `VOLTS` do not differ, nor do `PSI` and `PSIG`. */
export function unitsDiffer(left: Unit, right: Unit): boolean {
  const conversion = conversionBetween(left, right);
  return !conversion || !isOne(conversion.factor) || conversion.shift !== 0;
}

/** Tells whether a factor is 1, apart from the rounding of the table's scales. */
export function isOne(factor: number): boolean {
  return Math.abs(factor - 1) < 1e-12;
}

/** Returns the power of the angle that `from` has and `to` lacks, if their dimensions differ in nothing else. */
export function spareAngle(from: Unit, to: Unit): number | undefined {
  const { angle, ...others } = combine(from.dimension, to.dimension, -1);
  return Object.keys(others).length === 0 ? angle : undefined;
}

/**
 * An angle drops out only where it is clear whether a turn or a radian counts as 1: a hertz is one each second, a radian
 * is a ratio, and a torque does its work over radians. `RPM` times a radius or times a pump's displacement could be either.
 */
function acrossAngles(from: Unit, to: Unit): Conversion | undefined {
  const spare = spareAngle(from, to);
  if (!spare || Object.keys(to.dimension).every((base) => base === 'angle')) return undefined;
  const powerOf = (pattern: RegExp) =>
    Object.entries(combine(from.factors, to.factors, -1)).reduce(
      (sum, [name, power]) => sum + (pattern.test(name) ? power : 0),
      0,
    );
  const factor = from.scale / to.scale;
  if (powerOf(/(?:HZ|HERTZ)$/i) === spare) return { factor: factor / TURN ** spare, shift: 0 };
  const isWork = Math.abs(spare) === 1 && ['energy', 'power'].includes(quantityOf(spare > 0 ? to : from) ?? '');
  return isWork || powerOf(/^M?RAD(?:IAN)?S?$/i) === spare ? { factor, shift: 0 } : undefined;
}

/** Drops the conversion's own rounding error, so that 100 DEGC is exactly 212 DEGF and 32 DEGF exactly 0 DEGC. */
export function convert(value: number, { factor, shift }: Conversion): number {
  if (factor === 1 && shift === 0) return value;
  const converted = value * factor + shift;
  if (shift === 0) return Number(converted.toPrecision(15));
  return Math.abs(converted) < Math.abs(shift) * 1e-13 ? 0 : Number(converted.toPrecision(13));
}
