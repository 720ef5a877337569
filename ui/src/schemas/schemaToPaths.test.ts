import { describe, expect, it } from 'vitest';
import { schemaToPaths } from './schemaToPaths';

const object = (properties: object, rest = {}) => ({ type: 'object', properties, ...rest });
const outline = (schema: unknown) =>
  schemaToPaths(schema).map(({ path, type }) => `${path}: ${type}`);

describe('schemaToPaths', () => {
  it('gives each row its path, type, description and examples', () => {
    const title = { type: ['string', 'null'], description: 'The title.', examples: ['Crash'] };
    expect(schemaToPaths(object({ title }))).toEqual([
      {
        path: 'event.title',
        type: 'string | null',
        description: 'The title.',
        examples: ['Crash'],
      },
    ]);
  });

  it('follows references, and lets what stands beside one win', () => {
    const $defs = {
      'a/b': { $ref: '#/$defs/Actor' },
      Actor: object({ login: { type: 'string' } }, { description: 'A person.' }),
    };
    const schema = object(
      {
        actor: { $ref: '#/$defs/a~1b', description: 'Who did it.' },
        author: { $ref: '#/$defs/Actor' },
      },
      { $defs },
    );
    expect(schemaToPaths(schema).map(({ path, description }) => [path, description])).toEqual([
      ['event.actor', 'Who did it.'],
      ['event.actor.login', ''],
      ['event.author', 'A person.'],
      ['event.author.login', ''],
    ]);
  });

  it('reads "this or null" as one nullable type', () => {
    const actor = { anyOf: [{ $ref: '#/$defs/Actor' }, { type: 'null' }] };
    const schema = object({ actor }, { $defs: { Actor: object({ login: { type: 'string' } }) } });
    expect(outline(schema)).toEqual(['event.actor: object | null', 'event.actor.login: string']);
  });

  it('shows arrays as [0]', () => {
    const people = { type: 'array', items: object({ login: { type: 'string' } }) };
    expect(outline(object({ people }))).toEqual([
      'event.people: array',
      'event.people[0]: object',
      'event.people[0].login: string',
    ]);
  });

  it('gives sourceData one row, whatever its schema says', () => {
    const sourceData = object({ project: { type: 'string' } });
    expect(outline(object({ sourceData }))).toEqual(['event.sourceData: any (source-specific)']);
  });

  it('stops where a definition holds itself', () => {
    const node = { $ref: '#/$defs/Node' };
    const schema = object(
      { tree: node, root: { $ref: '#' } },
      { $defs: { Node: object({ left: node, right: node }) } },
    );
    expect(outline(schema)).toEqual([
      'event.tree: object',
      'event.tree.left: object',
      'event.tree.right: object',
      'event.root: object',
    ]);
  });

  it('stops at eight levels', () => {
    const deep = Array.from({ length: 50 }).reduce((inner) => object({ a: inner }), {});
    expect(outline(deep).at(-1)).toBe(`event${'.a'.repeat(8)}: object`);
  });

  it('survives references that loop or lead nowhere', () => {
    const $defs = { A: { $ref: '#/$defs/B' }, B: { $ref: '#/$defs/A' } };
    const schema = object({ loop: { $ref: '#/$defs/A' }, lost: { $ref: '#/$defs/C' } }, { $defs });
    expect(outline(schema)).toEqual(['event.loop: any', 'event.lost: any']);
  });

  it('lists allowed values as a filter writes them', () => {
    expect(outline(object({ state: { enum: ['open', null] }, type: { const: 'push' } }))).toEqual([
      "event.state: 'open' | null",
      "event.type: 'push'",
    ]);
  });
});
