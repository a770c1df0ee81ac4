// Makes names that the Open-PSA format and any file system take.

const MAX_LENGTH = 60;

/** Hands out names of letters, digits, `_` and single dashes. No two are alike, even if letter case is ignored. */
export class Identifiers {
  readonly #taken = new Set<string>();

  of(text: string): string {
    const plain = text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .replace(/\W+/g, '-')
      .slice(0, MAX_LENGTH)
      .replace(/^-|-$/g, '');
    const stem = /^[a-z_]/i.test(plain) ? plain : `_${plain}`;
    let name = stem;
    for (let copy = 2; this.#taken.has(name.toLowerCase()); copy++) name = `${stem}-${copy}`;
    this.#taken.add(name.toLowerCase());
    return name;
  }
}
