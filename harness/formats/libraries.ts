// Loads the libraries that read workbooks and FMUs. They take longer to load than a small run takes, so they wait for the first.
import { createRequire } from 'node:module';
import type * as Fflate from 'fflate';
import type * as Numfmt from 'numfmt';
import type * as Saxes from 'saxes';
import { once } from '../core/remember.ts';

const require = createRequire(import.meta.url);

export const fflate = once(() => require('fflate') as typeof Fflate);
export const numfmt = once(() => require('numfmt') as typeof Numfmt);
export const saxes = once(() => require('saxes') as typeof Saxes);
