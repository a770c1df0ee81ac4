// Reads XML as a stream of elements, so that a large sheet or FMU description is never held as a tree.
import { decodeText } from './text.ts';
import { saxes } from './libraries.ts';

const CHUNK_LENGTH = 2 ** 16;

export interface XmlElement {
  /** It has no namespace prefix, since each program that writes workbooks chooses its own. */
  readonly name: string;
  readonly parent: XmlElement | undefined;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  /** The text that is directly inside it. */
  text: string;
}

/** Yields each element when it closes, so children come before their parent. It throws if the XML is not well formed. */
export function* elementsOf(part: Uint8Array): Generator<XmlElement> {
  const parser = new (saxes().SaxesParser)({ xmlns: false });
  const closed: XmlElement[] = [];
  let current: XmlElement | undefined;
  const addText = (text: string) => {
    if (current) current.text += text;
  };
  parser.on('opentag', ({ name, attributes }) => {
    current = { name: name.slice(name.indexOf(':') + 1), parent: current, attributes, text: '' };
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    closed.push(current!);
    current = current!.parent;
  });

  const xml = decodeText(part);
  for (let start = 0; start < xml.length; start += CHUNK_LENGTH) {
    parser.write(xml.slice(start, start + CHUNK_LENGTH));
    yield* closed.splice(0);
  }
  parser.close();
}
