import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { plantOf } from './support.ts';

const queueOf = (model) =>
  plantOf(model)
    .segments.map(
      ({ name, system, level, loop }) => `${name ?? system}=${level}${loop === undefined ? '' : `@${loop}`}`,
    )
    .join(' ');

describe('the queue', () => {
  it.each([
    ['is in level order', ':BMOD C; P = Z + X; :BMOD B; Z = Y; :BMOD A; Y = X;', 'A=0 B=1 C=2'],
    ['does not count a segment’s own assignments', ':BMOD A; X = X + 1;', 'A=0'],
    ['counts an assignment under DIF', ':BMOD B; X = X + 1; :BMOD A; DIF [A] X = 0;', 'A=0 B=1'],
    ['counts INTGRL and UPDATE', ':BMOD C; Z = Y; :CMOD B; UPDATE(Y, X, 0); :CMOD A; INTGRL(X, 1);', 'A=0 B=1 C=2'],
    ['has an integral as an input of its segment', ':CMOD B; INTGRL(X, 1); :BMOD A; DIF [A] X = 0;', 'A=0 B=1'],
    ['does not count PROP taps', ':BMOD B; Z = Y; :BMOD A; PROP(X, 1, Y, 1);', 'B=0 A=0'],
    ['does not count a relay with two delays', ':BMOD B; D = B; :BMOD A; B(1, 1) = A;', 'B=0 A=0'],
    ['counts a relay with one delay', ':BMOD B; D = B; :BMOD A; B(1, 0) = A;', 'A=0 B=1'],
    ['does not count arrays', ':DIM .A(1); :BMOD B; Y = .A(1); :BMOD A; .A(1) = X;', 'B=0 A=0'],
    [
      'gives a loop one level',
      ':BMOD D; Q = Z; :BMOD C; Z = Y; :BMOD B; Y = Z + X; :BMOD A; X = 1;',
      'A=0 C=1@0 B=1@0 D=2',
    ],
    [
      'tells two loops apart',
      ':BMOD A; X = Y; :BMOD B; P = Q; :BMOD C; Y = X; :BMOD D; Q = P;',
      'A=0@0 B=0@1 C=0@0 D=0@1',
    ],
    ['has each statement of a DMOD', ':DMOD G; D = B; B = A;', 'G=0 G=1'],
    [
      'breaks ties by the name of the system or copy, in ASCII order',
      ':SUBSYS T AS A_; :SUBSYS T AS AZ; :SUBSYS T AS A9; :BMOD; --- :SYS T(); :BMOD; :SYSEND; :SYS A10; :BMOD; :SYSEND;',
      'A10=0 A9=0 AZ=0 A_=0 S=0',
    ],
  ])('%s', (_, model, expected) => expect(queueOf(model)).toBe(expected));

  it('knows the inputs and outputs of a segment', () => {
    const { segments, variables } = plantOf(
      ':DIM .A(2); :CMOD M (2), 1; .A(P) = Q + Q; INTGRL(X, 1, HI=Y); A(1, 1) = B; DIF [D] Z = 1; Z = 2;',
    );
    const named = (ids) =>
      ids
        .map((id) => variables[id].name)
        .sort()
        .join('');
    expect([named(segments[0].inputs), named(segments[0].outputs)]).toEqual(['BDPQXY', 'AXZ']);
    expect(segments[0]).toMatchObject({ kind: 'CMOD', name: 'M', period: 2, oncePerCycle: true });
  });

  it('has the levels of the definition, on random graphs', () => {
    const names = fc.subarray(['X', 'Y', 'Z', 'P', 'Q'], { maxLength: 2 });
    const property = fc.property(fc.array(fc.record({ reads: names, writes: names }), { maxLength: 8 }), (graph) => {
      const text = graph.map(
        ({ reads, writes }, i) =>
          `:BMOD M${i}; XXA = ${[0, ...reads].join(' + ')}; ${writes.map((name) => `DIF [A] ${name} = 1;`).join(' ')}`,
      );
      const all = [...graph.keys()];
      const feeds = (a, b) => a !== b && graph[a].writes.some((name) => graph[b].reads.includes(name));
      const reaches = all.map((a) => all.map((b) => a === b || feeds(a, b)));
      for (const via of all)
        for (const a of all) for (const b of all) reaches[a][b] ||= reaches[a][via] && reaches[via][b];
      const loopOf = (a) => all.filter((b) => reaches[a][b] && reaches[b][a]);
      const levelOf = (a) =>
        Math.max(
          0,
          ...all.filter((b) => !loopOf(a).includes(b) && loopOf(a).some((c) => feeds(b, c))).map((b) => levelOf(b) + 1),
        );

      const expected = all.map((a) => [`M${a}`, levelOf(a), loopOf(a).length > 1]).sort((a, b) => a[1] - b[1]);
      expect(
        plantOf(text.join(' ')).segments.map(({ name, level, loop }) => [name, level, loop !== undefined]),
      ).toEqual(expected);
    });
    fc.assert(property, { seed: 2, numRuns: 200 });
  });
});
