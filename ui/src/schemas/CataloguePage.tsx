import { Box, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { facetsQuery } from '../api/events';
import { eventTypesQuery, typeUsageQuery } from '../api/schemas';
import type { Schemas } from '../api/types';
import { Page, Section } from '../components/Page';
import { CoverLink, Row, Rows } from '../components/Panel';
import { SearchInput } from '../components/SearchInput';
import { Loaded, Nothing } from '../components/States';
import { count } from '../lib/format';
import { FAMILIES, familyOf } from './families';
import { usageInWords } from './usageInWords';

export function CataloguePage() {
  const [search, setSearch] = useState('');
  const { data: facets } = useQuery(facetsQuery);
  const storedCount = (type: string) => facets?.types.find(({ value }) => value === type)?.count;
  const { data: usages } = useQuery(typeUsageQuery);
  const searchBox = (
    <SearchInput
      size="xs"
      label="Find a type"
      value={search}
      onChange={(event) => setSearch(event.currentTarget.value)}
    />
  );

  return (
    <Page
      title="Catalogue"
      description="Every type of event: what it carries, where it comes from and what takes it."
      actions={searchBox}
    >
      <Loaded query={useQuery(eventTypesQuery)}>
        {(all) => {
          const found = all.filter(({ type, description }) =>
            `${type} ${description}`.toLowerCase().includes(search.trim().toLowerCase()),
          );
          if (found.length === 0) return <Nothing>No type matches.</Nothing>;
          return (
            <Stack gap="xl">
              {FAMILIES.map((family) => {
                const types = found.filter(({ type }) => familyOf(type) === family);
                return (
                  types.length > 0 && (
                    <Section key={family.name} title={family.name}>
                      <Rows>
                        {types.map((type) => (
                          <TypeRow
                            key={type.type}
                            {...type}
                            stored={storedCount(type.type)}
                            usage={usages?.find((it) => it.type === type.type)}
                          />
                        ))}
                      </Rows>
                    </Section>
                  )
                );
              })}
            </Stack>
          );
        }}
      </Loaded>
    </Page>
  );
}

function TypeRow({
  type,
  description,
  stored,
  usage,
}: {
  type: string;
  description: string;
  stored?: number;
  usage?: Schemas['TypeUsage'];
}) {
  return (
    <Row>
      <Group gap="2px 16px" fz="sm">
        <Box w={210}>
          <CoverLink to={`/catalogue/${type}`}>{type}</CoverLink>
        </Box>
        <Box flex="1 1 280px" miw={0}>
          <Text inherit c="dimmed">
            {/^.*?\.(?=\s|$)/.exec(description)?.[0] ?? description}
          </Text>
          <Text size="xs" truncate>
            {usage && usageInWords(usage)}
          </Text>
        </Box>
        <Text size="xs" c="dimmed" w={90} ta="right" visibleFrom="sm">
          {stored ? count(stored, 'event') : ''}
        </Text>
      </Group>
    </Row>
  );
}
