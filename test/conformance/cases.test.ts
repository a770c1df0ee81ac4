import { defineCases } from './cases.ts';

defineCases({ nights: false });
