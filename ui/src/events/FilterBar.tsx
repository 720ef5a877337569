import { Button, Group } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { User } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { facetsQuery, recentEventsQuery } from '../api/events';
import { SearchInput } from '../components/SearchInput';
import { FAMILIES } from '../schemas/families';
import { useSourceName } from '../sources/SourceName';
import { personName } from './describe';
import { type Choice, FilterMenu } from './FilterMenu';
import { RANGES, spanName, useFilters } from './filters';

const VALIDITY = [
  { value: 'valid', label: 'Valid' },
  { value: 'invalid', label: 'Invalid' },
];

const FAMILY_CHOICES = FAMILIES.filter(({ prefix }) => prefix).map(({ name, prefix }) => ({
  value: prefix,
  label: name,
}));

export function FilterBar() {
  const { filters, isFiltered, change, clear } = useFilters();
  const { data: facets } = useQuery(facetsQuery);
  const sourceName = useSourceName();
  const people = useRecentPeople();
  const labelled = (values: { value: string; count: number }[] = []) =>
    values.map((facet) => ({ ...facet, label: facet.value }));
  const sourceChoices = labelled(facets?.sources).map((choice) => ({
    ...choice,
    label: sourceName(choice.value),
  }));
  const menu = (name: 'source' | 'scope' | 'type' | 'actor' | 'validity') => ({
    value: filters[name],
    onChange: (value: string | undefined) => change({ [name]: value }),
  });

  return (
    <Group gap={6} role="search">
      <SearchBox />
      <FilterMenu name="Source" choices={sourceChoices} {...menu('source')} />
      <FilterMenu name="Project or repo" choices={labelled(facets?.scopes)} {...menu('scope')} />
      <FilterMenu
        name="Type"
        choices={[...FAMILY_CHOICES, ...labelled(facets?.types)]}
        {...menu('type')}
      />
      <FilterMenu name="Actor" choices={people} takesAnyText {...menu('actor')} />
      <FilterMenu
        name="Time"
        choices={RANGES}
        value={filters.range ?? spanName(filters)}
        onChange={(range) => change({ range, since: undefined, until: undefined })}
      />
      <FilterMenu name="Validity" choices={VALIDITY} {...menu('validity')} />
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
