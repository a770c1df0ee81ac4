// Parses the values of options that several commands have.
import { InvalidArgumentError } from 'commander';

/** Makes a parser that accepts a number from `low` to `high`. */
export function numberBetween(low: number, high: number, kind: 'number' | 'whole number' = 'number') {
  return (text: string): number => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= low && value <= high && (kind === 'number' || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It must be a ${kind} from ${low} to ${high}.`);
  };
}
