import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planDelivery } from '../../src/agents/delivery/plan.js';
import { headingOf } from './support/reader.js';

const FENCE = '````';
const line = fc
  .tuple(fc.constantFrom('a', 'é', '😀', '``` ', ' x'), fc.oneof({ weight: 20, arbitrary: fc.nat(60) }, fc.nat(4000)))
  .map(([unit, count]) => `.${unit.repeat(count)}\n`);
const body = fc.array(line, { minLength: 1, maxLength: 120, size: 'max' }).map((lines) => lines.join(''));
const name = fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f');
/** A step writes some files, unpicks others, and then prompts once. */
const step = fc.record({
  write: fc.dictionary(name, body),
  unpick: fc.array(name, { maxLength: 2 }),
  compact: fc.nat(5),
});
const route = fc.record({
  sends: fc.constant('changes'),
  pieces: fc.integer({ min: 1, max: 5 }),
  pieceLength: fc.constantFrom(4000, 10_000),
});

test('the changes that hooks send add up to the current context', () => {
  fc.assert(
    fc.property(route, fc.array(step, { minLength: 1, maxLength: 5 }), (limits, steps) => {
      const files = new Map();
      let model = new Map();
      let held = [];
      let revision = 0;
      const prompt = () => {
        const delivery = planDelivery(contextOf(files, revision), held, limits, 'context.md');
        expect(delivery.pieces.length).toBeLessThanOrEqual(limits.pieces);
        for (const piece of delivery.pieces) {
          expect(piece.length).toBeLessThanOrEqual(limits.pieceLength);
          expect(piece.isWellFormed()).toBe(true);
          expect(headingOf(piece)).toMatchObject({ revision: `r${revision}`, count: delivery.pieces.length });
        }
        expect(delivery.pieces.join().includes('did not fit')).toBe(delivery.waiting > 0);
        expect(delivery.notice !== undefined).toBe(delivery.waiting > 0);
        read(model, delivery.pieces.toReversed());
        held = delivery.held;
        if (delivery.waiting === 0) expect(model).toEqual(files);
        return delivery;
      };

      for (const { write, unpick, compact } of steps) {
        for (const [path, text] of Object.entries(write)) files.set(path, text);
        for (const path of unpick) files.delete(path);
        if (compact === 0) [model, held] = [new Map(), []];
        revision++;
        prompt();
      }
      for (let prompts = 0; prompt().waiting > 0; prompts++) expect(prompts).toBeLessThan(500);
      expect(prompt().pieces).toEqual([]);
    }),
    { seed: 4, numRuns: Number(process.env.PROPERTY_RUNS ?? 100) },
  );
});

function contextOf(files, revision) {
  const parts = [...files].map(([path, text]) => ({
    id: `whole:${path}`,
    title: path,
    text: `// File ${path}\n${FENCE}ts\n${text}${FENCE}\n\n`,
  }));
  return { revision: `r${revision}`, tokens: 0, parts };
}

const BLOCK =
  /^(?:\/\/ Section of \w: its lines ([\d,]+)-[\d,]+ of [\d,]+(?:, from column ([\d,]+))?(, the last line continues)?\n)?\/\/ File (\w)\n````ts\n([\s\S]*?\n)````\n/gm;

/** Follows the pieces as a model would: from their text alone, in any order. */
function read(model, pieces) {
  if (pieces.some((piece) => headingOf(piece).afresh)) model.clear();
  for (const [, path] of pieces.join('').matchAll(/^- (\w)$/gm)) model.delete(path);
  const number = (text = '1') => Number(text.replaceAll(',', ''));
  const blocks = pieces
    .flatMap((piece) => [...piece.matchAll(BLOCK)])
    .map(([, line, column, continues, path, text]) => ({
      path,
      line: number(line),
      column: number(column),
      text: continues ? text.slice(0, -1) : text,
    }))
    .sort((a, b) => a.line - b.line || a.column - b.column);
  for (const { path, line, column, text } of blocks) {
    const earlier = line === 1 && column === 1 ? '' : model.get(path);
    const lines = earlier.split('\n');
    expect([lines.length, lines.at(-1).length + 1]).toEqual([line, column]);
    model.set(path, earlier + text);
  }
}
