// Finds the variable that the heading of a recording's column names.
import { remember, memoize } from '../../core/remember.ts';
import { variableName } from '../../core/variable-name.ts';
import { unitOf } from '../../core/units/unit.ts';
import { splitUnitWords } from '../../formats/recording/headings.ts';
import { fitsUnit, isCommonWord, unitPhrases } from '../../formats/recording/unit-words.ts';
import type { PlantNames, Variable, VariableId } from '../../model/check/variable.ts';

export interface Match {
  readonly id: VariableId;
  readonly variable: Variable;
  /** The column has the variable's true value. */
  readonly actual: boolean;
}

const idsByHardware = memoize(({ variables }: PlantNames) => {
  const ids = new Map<string, VariableId[]>();
  variables.forEach(({ hardware }, id) => hardware && remember(ids, variableName(hardware), () => []).push(id));
  return ids;
});

/**
 * Gives the variables that the first fitting one of `spellings` names: by their own name or else by their `hardware`,
 * which several may share. If none fits as it is, it may end in a unit, as `tank_bar` does.
 */
export function variablesNamed(spellings: readonly string[], names: PlantNames): Match[] {
  const withoutUnits = spellings
    .flatMap(splitUnitWords)
    .map(({ stem, ending }) => lookUp(stem, names).filter(({ variable }) => isUnitOf(ending, variable)));
  return (
    [...spellings.map((spelling) => lookUp(spelling, names)), ...withoutUnits].find(({ length }) => length > 0) ?? []
  );
}

function lookUp(spelling: string, names: PlantNames): Match[] {
  const [, actual, name = ''] = /^(ACTUAL +)?(.*)$/is.exec(spelling)!;
  const idsOf = (text: string) => {
    const id = names.ids.get(variableName(text.replaceAll('.', ':'))) ?? names.ids.get(variableName(text));
    return id === undefined ? idsByHardware(names).get(variableName(text)) : [id];
  };
  // `Actual Speed` may be the name of a variable.
  const own = idsOf(spelling);
  const isTruth = Boolean(actual) && (!own || (spelling.startsWith('ACTUAL ') && idsOf(name) !== undefined));
  return ((isTruth ? idsOf(name) : own) ?? []).map((id) => ({ id, variable: names.variables[id]!, actual: isTruth }));
}

/** `Tank A` and `Tank min` are other columns than `Tank`. */
function isUnitOf(ending: readonly string[], { unit = '' }: Variable): boolean {
  const target = unitOf(unit);
  const [phrase, other] = unitPhrases(ending, target);
  return phrase !== undefined && !other && (fitsUnit(phrase.text, target) || !isCommonWord(phrase.text));
}
