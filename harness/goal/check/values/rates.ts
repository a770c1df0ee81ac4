// Checks the rate of a `DRIFTING` failure.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { sameDimension } from '../../../core/units/dimension.ts';
import { factorsOf, multiplied, perSecond, quantityOf, SECONDS, type Unit } from '../../../core/units/unit.ts';
import type { Formula } from '../condition.ts';
import { report, written, type Scope } from '../scope.ts';
import { describeUnit, scaleTo } from './convert.ts';
import { meetUnit } from './unitless.ts';
import type { NumberValue } from './value.ts';
import { NO_ZERO } from './datum.ts';

/** The units of these quantities have a time built in, as GPM has. */
const RATES = ['volume flow', 'mass flow', 'speed', 'frequency'];

/** Converts a rate to the variable's unit per second. */
export function checkRate(scope: Scope, rate: NumberValue, variable: NumberValue): Formula | undefined {
  const eachSecond = (unit: Unit) => scaleTo(scope, rate, { ...variable, unit: perSecond(unit), datum: NO_ZERO });
  if (variable.unit) return eachSecond(variable.unit);
  if (!rate.unit) return rate.formula;

  // With no unit to convert to, the amount is taken as it is, but 30 GAL/MIN is still 0.5 each second.
  const isPeriod = ([{ dimension }, power]: [Unit, number]) => power < 0 && sameDimension(dimension, SECONDS.dimension);
  const [period] = factorsOf(rate.unit).findLast(isPeriod) ?? [];
  if (period) {
    const amount = multiplied(rate.unit, period, 1);
    if (amount.name) meetUnit(scope, variable.unitless, amount);
    return eachSecond(amount);
  }
  if (!RATES.includes(quantityOf(rate.unit) ?? '')) return scaleTo(scope, rate, variable);
  const [text, name] = [written(scope, rate.node), written(scope, variable.node)];
  const hint = `Taken as it is, it would be so much each second. Give ${name} a unit, or write the rate as a quotient, such as GAL/MIN.`;
  return report(
    scope,
    problem.wrongUnit(rate.node.at, text, describeUnit(rate.unit), `a rate of ${name}, which has no unit`, hint),
  );
}
