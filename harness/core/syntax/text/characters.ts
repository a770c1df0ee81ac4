// Normalises the characters that word processors put into source text, and names those that cannot be normalised.
import { inPieces, OUTSIDE_LINE_ENDS } from '../../pieces.ts';

/** Matches every kind of space that a word processor inserts, including those of no width. */
const SPACES = /[\v\f\u0085\u00a0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u2060\u3000\ufeff]/g;

export function plainSpaces(text: string): string {
  return text.replace(SPACES, ' ');
}

/** Makes spaces and the minus sign plain. The length stays the same, and so does every offset. */
export function plainCharacters(text: string): string {
  return plainSpaces(text).replaceAll('\u2212', '-');
}

/**
 * Returns the text as the lexers read it: plain, with `a` to `z` in capitals and `\n` ending every line. Offsets stay
 * the same.
 */
export function fold(text: string): string {
  return inPieces(text, OUTSIDE_LINE_ENDS, foldPiece);
}

function foldPiece(text: string): string {
  const lines = text.replace(/\r(?!\n)/g, '\n');
  if (!/[^\t\n\r -~]/.test(lines)) return lines.toUpperCase();
  return plainCharacters(lines).replace(/[a-z][ -~]*/g, (ascii) => ascii.toUpperCase());
}

/** Returns the canonical spelling of a program, a local or a requirement, whose name may hold any characters. */
export function normalName(text: string): string {
  return plainCharacters(text).replace(/\s+/g, ' ').trim().toUpperCase().normalize();
}

const LOOK_ALIKES: readonly (readonly [characters: string, name: string, plain: string])[] = [
  ['\u2013', 'an en dash', '-'],
  ['\u2014', 'an em dash', '-'],
  ['\u2010\u2011', 'a typographic hyphen', '-'],
  ['\u2012\u2015\u2043\u2500\ufe58', 'a dash', '-'],
  ['\u00ad', 'a soft hyphen', ''],
  ['\u00d7\u2715', 'a multiplication sign', '*'],
  ['\u00b7\u2022\u2217\u2219\u22c5', 'a raised dot or star', '*'],
  ['\u00f7', 'a division sign', '/'],
  ['\u2044\u2215', 'a fraction slash', '/'],
  ['\u2264', 'a less-than-or-equal sign', '.LE.'],
  ['\u2265', 'a greater-than-or-equal sign', '.GE.'],
  ['\u2260', 'a not-equal sign', '.NE.'],
  ['\u00b1', 'a plus-minus sign', '+/-'],
  ['\u00ab\u2039\u27e8\u2329\u3008', 'an angle quote or bracket', '<'],
  ['\u00bb\u203a\u27e9\u232a\u3009', 'an angle quote or bracket', '>'],
  ['\u2018\u2019\u201a\u201c\u201d\u201e', 'a curly quote', ''],
  ['\u037e', 'a Greek question mark', ';'],
  ['\u2236', 'a ratio sign', ':'],
  ['\u00b2', 'a superscript two', '**2'],
  ['\u00b3', 'a superscript three', '**3'],
  ['\ufffd', 'the mark of a character that was lost in saving', ''],
];

const ALPHABETS = [
  ['Cyrillic', 'АВЕКМНОРСТХУІЈЅ', 'ABEKMHOPCTXYIJS'],
  ['Greek', 'ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ', 'ABEZHIKMNOPTYX'],
] as const;

/** A hint that names the first character of `text` that is not printable ASCII, if there is one. */
export function explainOddCharacter(text: string): string | undefined {
  const character = /[^\t\n\r -~]/u.exec(text)?.[0];
  if (character === undefined) return undefined;
  const code = `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
  const [name, plain] = identify(character);
  const advice = plain === undefined ? 'Type a plain letter.' : plain ? `Type \`${plain}\`.` : 'Delete it.';
  return `${code} is ${name}. ${advice}`;
}

function identify(character: string): readonly [name: string, plain?: string] {
  const known = LOOK_ALIKES.find(([characters]) => characters.includes(character));
  if (known) return [known[1], known[2]];
  for (const [alphabet, letters, latin] of ALPHABETS) {
    const twin = latin[letters.indexOf(character.toUpperCase())];
    if (twin) return [`a ${alphabet} letter that looks like a Latin one`, twin];
  }
  const plain = character.normalize('NFKC');
  if (/^[!-~]+$/.test(plain))
    return [`a ${/[\uff01-\uff5e]/.test(character) ? 'full-width' : 'typographic'} form`, plain];
  if (/\p{C}/u.test(character)) return ['an invisible character', ''];
  if (/\p{M}/u.test(character)) return ['an accent on the letter before it'];
  return /\p{L}/u.test(character) ? ['a letter outside A to Z'] : ['a symbol with no meaning here', ''];
}
