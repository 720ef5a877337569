import { Button, Group } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { User } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { facetsQuery, recentEventsQuery } from '../api/events';
import { SearchInput } from '../components/SearchInput';
import { FAMILIES } from '../schemas/families';
import { useSourceName } from '../sources/SourceName';
import { countWith, type Facet } from './facetCounts';
import { type Choice, FilterMenu } from './FilterMenu';
import { RANGES, timeFilterName, useFilters } from './filters';
import { personName } from './members';

const VALIDITY = [
  { value: 'valid', label: 'Valid' },
  { value: 'invalid', label: 'Invalid' },
];

/** The list takes one start of a type's name. */
const FAMILY_CHOICES = FAMILIES.flatMap(({ name, prefixes: [prefix, ...others] }) =>
  prefix && others.length === 0 ? [{ value: prefix, label: name }] : [],
);

export function FilterBar() {
  const { filters, isFiltered, change, clear } = useFilters();
  const { data: facets } = useQuery(facetsQuery);
  const sourceName = useSourceName();
  const people = useRecentPeople();
  const named = (values: { value: string }[] = []) =>
    values.map(({ value }) => ({ value, label: value }));
  const sourceChoices = named(facets?.sources).map((choice) => ({
    ...choice,
    label: sourceName(choice.value),
  }));
  const hasOwnTypes = facets?.types.some(({ value }) => value.startsWith('custom.'));
  const families = FAMILY_CHOICES.filter(({ value }) => value !== 'custom.' || hasOwnTypes);
  const menu = (name: Facet | 'actor') => ({
    value: filters[name],
    onChange: (value: string | undefined) => change({ [name]: value }),
  });
  const countedMenu = (name: Facet) => ({
    ...menu(name),
    countOf: (value: string) => facets && countWith(facets.mixes, filters, name, value),
  });

  return (
    <Group gap={6} role="search">
      <SearchBox />
      <FilterMenu name="Source" choices={sourceChoices} {...countedMenu('source')} />
      <FilterMenu
        name="Project or repo"
        choices={named(facets?.scopes)}
        {...countedMenu('scope')}
      />
      <FilterMenu
        name="Type"
        choices={[...families, ...named(facets?.types)]}
        {...countedMenu('type')}
      />
      <FilterMenu name="Actor" choices={people} takesAnyText {...menu('actor')} />
      <FilterMenu
        name="Time"
        choices={RANGES}
        value={filters.range ?? timeFilterName(filters)}
        onChange={(range) => change({ range, since: undefined, until: undefined })}
      />
      <FilterMenu name="Validity" choices={VALIDITY} {...countedMenu('validity')} />
      <Button
        size="xs"
        variant={filters.mine ? 'light' : 'default'}
        leftSection={<User size={13} />}
        aria-pressed={Boolean(filters.mine)}
        onClick={() => change({ mine: filters.mine ? undefined : 'true' })}
      >
        Mine
      </Button>
      {isFiltered && (
        <Button size="xs" variant="subtle" color="gray" onClick={clear}>
          Clear
        </Button>
      )}
    </Group>
  );
}

/** The store keeps no list of people, so these are the actors of the latest events. */
function useRecentPeople(): Choice[] {
  const { data } = useQuery(recentEventsQuery({ limit: 300 }));
  const names = new Map(
    data?.items.flatMap(({ actor }) => (actor?.login ? [[actor.login, personName(actor)]] : [])),
  );
  return [...names]
    .map(([value, label]) => ({ value, label }))
    .sort((a, b) => a.label.localeCompare(b.label));
}

function SearchBox() {
  const { filters, change } = useFilters();
  const input = useRef<HTMLInputElement>(null);
  const search = useDebouncedCallback((q: string) => change({ q: q.trim() }), 200);
  // The address leads, except while someone is typing.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement)
      input.current.value = filters.q ?? '';
  }, [filters.q]);

  return (
    <SearchInput
      ref={input}
      size="xs"
      flex={{ base: '1 1 100%', sm: '1 1 180px' }}
      label="Search events"
      onChange={(event) => search(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key === 'Enter') event.currentTarget.blur();
      }}
    />
  );
}
