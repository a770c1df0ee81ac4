// Decides which unit a recording states for a column: in its heading, in a row of units, or in a note above the table.
import { badRecording } from '../../core/diagnostics/compare.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { memoize } from '../../core/remember.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import { unitsDiffer } from '../../core/units/convert.ts';
import type { Unit } from '../../core/units/unit.ts';
import { headingKey } from '../table/header.ts';
import type { Heading, Note, Recording } from './recording.ts';
import { fitsUnit, isCommonWord, isUnit, unitAsRecorded, unitPhrases, wordsOf } from './unit-words.ts';

/** What a column is read as. */
export interface Wanted {
  readonly unit: Unit;
  /** The variable's name and its tag. A word that is part of these is no unit. */
  readonly names: readonly string[];
  /** What the command line says that its unit is. */
  readonly given: string | undefined;
  /** Writes the option that gives its unit. */
  readonly option: (unit: string) => string;
}

interface Mention {
  readonly unit: string;
  /** It is not certain that the word is this column's unit. */
  readonly doubt?: string | undefined;
}

/** Beside a unit, such a remark changes what the numbers mean. */
const QUALIFIER =
  /^\W*[x×]? ?\d|abs|gauge|raw|thousand|hundred|tenth|\b(?:kilo|mega|milli|micro|per|sq|square|water)\b/i;
/** These may be mere words, but not at the end of a heading. */
const UNIT_AT_THE_END = /^(?:[mgl]|ft|FT|Pa|meters|m[23])$/;
const MAX_NOTE = 2000;

const keysOf = memoize((channels: Recording['channels']) => new Set(channels.map(({ name }) => headingKey(name))));

/** Gives the unit as it is written, or undefined if none is stated. What is unclear is an error. */
export function statedUnit(heading: Heading, recording: Recording, wanted: Wanted): string | Diagnostic | undefined {
  const { unit: target, names, given, option } = wanted;
  const differ = (one: string, other: string) =>
    unitsDiffer(unitAsRecorded(one, target), unitAsRecorded(other, target));
  const isOwnName = (text: string) =>
    names.some((name) => headingKey(name) === headingKey(text.replace(/[%°]/g, 'unit')));
  const refuse = (message: string, hint: string) => badRecording(heading.at, message, hint);

  const isPartOfName = (label: string) =>
    isOwnName(label) ||
    [heading.text, heading.name].some((text) => isOwnName(text) && text.includes(label) && !fitsUnit(label, target));
  const labels = heading.units.filter((label) => !isPartOfName(label)).map((label) => unitInRemark(label, target));
  const hasKnown = labels.some((label) => isUnit(label) || fitsUnit(label, target));
  const sure = labels.filter((label) => !hasKnown || isUnit(label) || fitsUnit(label, target) || QUALIFIER.test(label));
  if (given !== undefined) {
    // The option may replace a label of another quantity, such as the `Volts` that LabVIEW leaves on a scaled channel.
    const rival = sure.find((label) => fitsUnit(label, target) && differ(label, given));
    if (rival === undefined) return given;
    return refuse(
      `The file says that this column is in ${rival}, and the command line says ${given}.`,
      'Correct the one that is wrong.',
    );
  }

  const inHeading = isOwnName(heading.name) ? [] : mentionsInHeading(heading, recording, wanted);
  const own = [
    ...sure.map((unit): Mention => ({ unit })),
    ...inHeading.filter(({ unit }) => sure.length === 0 || (!isCommonWord(unit) && fitsUnit(unit, target))),
  ];
  const mentions =
    own.length > 0 ? own : recording.notes.flatMap((note) => mentionsInNote(note, heading, recording, wanted));
  const certain = mentions.find(({ doubt }) => !doubt);
  const rival = mentions.find(({ unit }) => differ(unit, certain?.unit ?? target.name));
  if (!rival || (certain && rival.doubt)) {
    for (const comment of recording.comments ?? []) {
      const changed = mentionsInNote(comment, heading, recording, wanted).find(
        ({ unit, doubt }) => !doubt && differ(unit, certain?.unit ?? target.name),
      );
      if (changed)
        return refuse(
          `Line ${comment.line} gives this column the unit ${excerpt(changed.unit)}, after its samples have begun.`,
          `Split the file there or, if all of it has one unit, give that, as in ${option(changed.unit)}.`,
        );
    }
    return certain?.unit;
  }
  const message =
    rival.doubt ?? `The file gives this column both ${excerpt(certain!.unit)} and ${excerpt(rival.unit)}.`;
  return refuse(message, `Say which unit it has, as in ${option(certain?.unit ?? rival.unit)}.`);
}

/** Gives the `bar` of `(filtered, bar)`. Any other label stays as it is. */
function unitInRemark(label: string, target: Unit): string {
  const [phrase, other] = unitPhrases(wordsOf(label), target);
  const isPlain = phrase && !other && !isCommonWord(phrase.text) && fitsUnit(phrase.text, target);
  return isPlain && !fitsUnit(label, target) && /^[\p{L} ,:=]+$/u.test(label) && !QUALIFIER.test(label)
    ? phrase.text
    : label;
}

function mentionsInHeading(heading: Heading, { channels }: Recording, { unit: target, names }: Wanted): Mention[] {
  const ownWords = names.flatMap((name) => wordsOf(name.toUpperCase()));
  const words = wordsOf(heading.name);
  return unitPhrases(words, target).flatMap(({ text, from, to }) => {
    const isMereWord = isCommonWord(text) && !(from > 0 && to === words.length && UNIT_AT_THE_END.test(text));
    if (!fitsUnit(text, target)) return isMereWord || ownWords.includes(text.toUpperCase()) ? [] : [{ unit: text }];
    // `Temp C` beside `Temp B` is the third of a series, and `Depth in` may be at an inlet.
    const isOfSeries =
      text.length === 1 &&
      channels.some(({ name }) => name !== heading.name && name.slice(0, -1) === heading.name.slice(0, -1));
    const isUnclear = isOfSeries || /^in$/i.test(text) || /^TC\W?_?K$/i.test(heading.name);
    return [
      { unit: text, doubt: isUnclear ? `The ${excerpt(text)} in this heading may or may not be its unit.` : undefined },
    ];
  });
}

/**
 * A unit in a note belongs to the column that is named last before it. With no such name, it belongs to every column
 * that it suits if the note says `unit` or `in`. Beside a number it may be the unit of that number alone.
 */
function mentionsInNote(
  { text, line }: Note,
  heading: Heading,
  { channels }: Recording,
  { unit: target, names }: Wanted,
): Mention[] {
  const words = wordsOf(text.slice(0, MAX_NOTE));
  const isTime = !channels.some(({ index }) => index === heading.index);
  const ownKeys = [heading.name, ...names].map(headingKey);
  const otherKeys = keysOf(channels);
  const subjectOf = (from: number, to: number) => {
    for (let end = to; end > from; end--)
      for (let start = Math.max(from, end - 5); start < end; start++) {
        const key = headingKey(words.slice(start, end).join(''));
        if (ownKeys.includes(key)) return 'own';
        if (otherKeys.has(key)) return 'other';
      }
    return undefined;
  };
  const isNumber = (word = '') => /^[-+±]?[.,]?\d/.test(word);

  const phrases = unitPhrases(words, target);
  return phrases.flatMap(({ text: unit, from, to }, index) => {
    if (!fitsUnit(unit, target) || (/^in$/i.test(unit) && to < words.length)) return [];
    const subject = subjectOf(
      phrases.slice(0, index).findLast((earlier) => !isCommonWord(earlier.text))?.to ?? 0,
      from,
    );
    const isAnnounced =
      /^in$/i.test(words[from - 1] ?? '') || words.slice(0, from).some((word) => /^(?:units?|einheit)$/i.test(word));
    const [followsNumber, leadsNumber] = [isNumber(words[from - 1]), isNumber(words[to])];
    const doubt = `Line ${line} says ${excerpt(unit)}, and it is not clear whether that is the unit of this column.`;
    if (subject === 'other' || (followsNumber && isTime)) return [];
    if (followsNumber || leadsNumber)
      return subject === 'own' || (isAnnounced && !followsNumber) ? [{ unit, doubt }] : [];
    if (subject === 'own' || (isAnnounced && !isTime)) return [{ unit }];
    return isCommonWord(unit) && !isAnnounced ? [] : [{ unit, doubt }];
  });
}
