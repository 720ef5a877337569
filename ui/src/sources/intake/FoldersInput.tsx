import { Textarea, type TextareaProps } from '@mantine/core';
import { LABELS } from './values';

export function FoldersInput(props: TextareaProps) {
  return (
    <Textarea
      label={LABELS.folders}
      description="The whole path of each repository with your schemas, one on a line. Simple notes need none."
      placeholder="~/code/event-schemas"
      rows={2}
      spellCheck={false}
      {...props}
    />
  );
}
