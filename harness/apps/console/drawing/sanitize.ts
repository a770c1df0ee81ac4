// Sanitises a project's SVG. The original is never put in the page, and only the elements and attributes that are
// listed here are copied from it.
export const SVG = 'http://www.w3.org/2000/svg';

const MAX_ELEMENTS = 20_000;
const MAX_DEPTH = 100;
/** Keeps a drawing's ids apart from the page's. */
const ID_PREFIX = 'drawing-';

const words = (list: string) => new Set(list.split(/\s+/));
const ELEMENTS = words(`svg g defs symbol use title desc path rect circle ellipse line polyline polygon text tspan
  linearGradient radialGradient stop clipPath`);
const PAINT = words(`fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-linecap stroke-linejoin
  stroke-miterlimit stroke-dasharray stroke-dashoffset opacity color stop-color stop-opacity clip-path clip-rule display
  visibility font-family font-size font-style font-weight letter-spacing text-anchor dominant-baseline paint-order`);
const GEOMETRY = words(`x y x1 y1 x2 y2 cx cy r rx ry fx fy dx dy width height d points pathLength transform viewBox
  preserveAspectRatio offset gradientUnits gradientTransform spreadMethod clipPathUnits`);
const BINDINGS = words(`data-var data-range data-text data-fill data-fade data-color data-alarm data-move data-rotate
  data-scale data-ease data-animate data-charts`);

/** It throws an error with the cause if the text is not SVG or is too large. */
export function sanitize(text: string): SVGSVGElement {
  if (text.includes('<!ENTITY')) throw new Error('It declares XML entities. Save it as plain SVG.');
  const parsed = new DOMParser().parseFromString(text, 'image/svg+xml');
  const problem = parsed.querySelector('parsererror');
  if (problem) throw new Error(`It is not well-formed XML: ${(problem.querySelector('div') ?? problem).textContent}`);
  const root = parsed.documentElement;
  if (root.localName !== 'svg' || root.namespaceURI !== SVG) throw new Error(`Its root is not <svg xmlns="${SVG}">.`);

  let elements = 0;
  const count = (more: number) => {
    if ((elements += more) > MAX_ELEMENTS) throw new Error(`It has more than ${MAX_ELEMENTS} elements.`);
  };
  const rebuild = (source: Element, depth: number): Element => {
    if (depth > MAX_DEPTH) throw new Error(`Its elements are nested more than ${MAX_DEPTH} deep.`);
    count(1);
    const copy = document.createElementNS(SVG, source.localName === 'a' ? 'g' : source.localName);
    copyAttributes(source, copy);
    for (const child of source.childNodes) {
      if (child instanceof Text) copy.append(child.data);
      else if (child instanceof SVGElement && (ELEMENTS.has(child.localName) || child.localName === 'a'))
        copy.append(rebuild(child, depth + 1));
    }
    return copy;
  };
  const svg = rebuild(root, 0) as SVGSVGElement;

  // Nested `use` elements are refused, since they let a small file expand to billions of elements.
  for (const use of svg.querySelectorAll('use')) {
    const target = svg.getElementById(use.getAttribute('href')?.slice(1) ?? '') as Element | null;
    if (!target || target.localName === 'use' || target.querySelector('use')) use.removeAttribute('href');
    else count(target.querySelectorAll('*').length);
  }
  return svg;
}

function copyAttributes(source: Element, copy: Element): void {
  for (const { name, localName, value } of source.attributes) {
    if (name === 'id') copy.id = ID_PREFIX + value;
    else if (localName === 'href' && value.startsWith('#')) copy.setAttribute('href', `#${ID_PREFIX}${value.slice(1)}`);
    else if (GEOMETRY.has(name) || BINDINGS.has(name)) copy.setAttribute(name, value);
    else copyPaint(name, value, copy);
  }
  // Drawing programs write paint as an inline style, which the page's content security policy forbids, so it becomes
  // attributes.
  for (const declaration of source.getAttribute('style')?.split(';') ?? []) {
    const [name = '', value = ''] = declaration.split(':');
    copyPaint(name.trim(), value.trim(), copy);
  }
}

function copyPaint(name: string, value: string, copy: Element): void {
  if (!PAINT.has(name)) return;
  const local = /^url\(["']?#([\w.-]+)["']?\)$/.exec(value)?.[1];
  if (local !== undefined) copy.setAttribute(name, `url(#${ID_PREFIX}${local})`);
  else if (!/url|\\/i.test(value)) copy.setAttribute(name, value);
}
