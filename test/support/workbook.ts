import { zipSync } from 'fflate';

export function zip(files) {
  const entries = Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}

/** A cell is a text, a number, a boolean, or its own attributes and XML. */
function cellXml(cell, place) {
  const [attributes, inner] = {
    string: () => ['t="inlineStr"', `<is><t>${cell}</t></is>`],
    number: () => ['', `<v>${cell}</v>`],
    boolean: () => ['t="b"', `<v>${Number(cell)}</v>`],
    object: () => cell,
  }[typeof cell]();
  return `<c r="${place}" ${attributes}>${inner}</c>`;
}

/**
 * A sheet is its rows, the XML of its rows, or null for a chart sheet. Style 1 is a percentage, and the styles from 2 on
 * have `formats`, each a built-in id or a code. `strings` is the XML of each shared string.
 */
export function workbook(sheets, { formats = [], strings = [], properties = '' } = {}) {
  const names = Object.keys(sheets);
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const rowXml = (row, r) =>
    `<row r="${r + 1}">${row.map((cell, c) => cellXml(cell, `${'ABCDEF'[c]}${r + 1}`)).join('')}</row>`;
  const sheetXml = (rows) =>
    rows === null
      ? '<chartsheet/>'
      : `<worksheet><sheetData>${typeof rows === 'string' ? rows : rows.map(rowXml).join('')}</sheetData></worksheet>`;
  const link = (id, kind, target) => `<Relationship Id="${id}" Type="${type}/${kind}" Target="${target}"/>`;
  const links = [
    ...names.map((name, i) => link(`r${i}`, sheets[name] === null ? 'chartsheet' : 'worksheet', `sheets/s${i}.xml`)),
    link('s', 'styles', 'styles.xml'),
    link('t', 'sharedStrings', '/xl/sharedStrings.xml'),
  ];
  const codes = formats.map((code, i) =>
    typeof code === 'string' ? `<numFmt numFmtId="${164 + i}" formatCode="${code.replaceAll('"', '&quot;')}"/>` : '',
  );
  const styles = [0, 9, ...formats.map((code, i) => (typeof code === 'string' ? 164 + i : code))];
  return zip({
    'xl/workbook.xml': `<workbook xmlns:r="${type}"><workbookPr ${properties}/><sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${links.join('')}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellXfs>${styles.map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst>${strings.map((xml) => `<si>${xml}</si>`).join('')}</sst>`,
    ...Object.fromEntries(names.map((name, i) => [`xl/sheets/s${i}.xml`, sheetXml(sheets[name])])),
  });
}
