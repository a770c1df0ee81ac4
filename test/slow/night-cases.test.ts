import { defineCases } from '../conformance/cases.ts';

defineCases({ nights: true });
