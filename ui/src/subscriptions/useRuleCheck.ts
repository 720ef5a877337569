import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { checkQuery, type Rule } from '../api/filters';
import type { Problem } from './ExpressionEditor';

/** The server's word on a rule, asked for once typing pauses. */
export function useRuleCheck({ eventTypes, filterExpression: typed }: Rule) {
  const [filterExpression] = useDebouncedValue(typed, 300);
  const { data } = useQuery({
    ...checkQuery({ eventTypes, filterExpression }),
    placeholderData: keepPreviousData,
  });
  const problems = useMemo(
    (): Problem[] => [
      ...(data?.errors ?? []).map((error) => ({ ...error, severity: 'error' as const })),
      ...(data?.warnings ?? []).map((warning) => ({ ...warning, severity: 'warning' as const })),
    ],
    [data],
  );
  return {
    problems,
    /** The rule that the problems are about, which trails the typing. */
    rule: data?.rule ?? { eventTypes, filterExpression },
    isValid: data && problems.every(({ severity }) => severity !== 'error'),
  };
}
