import { TextInput, type TextInputProps } from '@mantine/core';
import { Search } from 'lucide-react';
import type { Ref } from 'react';

type SearchInputProps = TextInputProps & { label: string; ref?: Ref<HTMLInputElement> };

/** The first one on a page is where the / key leads. */
export function SearchInput({ label, ...props }: SearchInputProps) {
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={`${label}…`}
      leftSection={<Search size={14} />}
      {...props}
    />
  );
}
