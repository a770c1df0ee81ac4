// The units in which an engineer would give a quantity. They tell what a product such as `GPM*SEC` may be meant to be in.
import { remember } from '../remember.ts';
import { conversionBetween } from './convert.ts';
import { sameDimension } from './dimension.ts';
import { QUANTITIES, spellingsOf } from './table.ts';
import { perSecond, SECONDS, unitOf, type Unit } from './unit.ts';

const LISTED = QUANTITIES.flatMap(({ units }) => units.map((row) => unitOf(spellingsOf(row)[0]!)));
const TORQUES = ['FT*LBF', 'IN*LBF'].map(unitOf);
const RATES = LISTED.filter(({ dimension }) => !sameDimension(dimension, SECONDS.dimension)).map(perSecond);
const CUSTOMARY = [...LISTED, ...TORQUES, ...RATES];

const known = new Map<string, readonly CustomaryUnit[]>();

export interface CustomaryUnit {
  readonly unit: Unit;
  /** Converts to it from the unit that was asked about. */
  readonly factor: number;
}

/** The units of the same quantity: those of the table first, then any of them per second. */
export function customaryUnits(from: Unit): readonly CustomaryUnit[] {
  if (!from.known) return [];
  return remember(known, from.name, () =>
    CUSTOMARY.flatMap((unit) => {
      const conversion = conversionBetween(from, unit);
      return conversion ? [{ unit, factor: conversion.factor }] : [];
    }),
  );
}
