import { Button, FileButton } from '@mantine/core';
import { useRef } from 'react';

interface ChooseFileProps {
  label: string;
  isPending: boolean;
  onChoose: (file: File) => void;
}

export function ChooseFile({ label, isPending, onChoose }: ChooseFileProps) {
  const reset = useRef<() => void>(null);
  const choose = (file: File | null) => {
    if (file) onChoose(file);
    // Otherwise choosing the same file again would do nothing.
    reset.current?.();
  };
  return (
    <FileButton resetRef={reset} onChange={choose}>
      {(props) => (
        <Button variant="default" size="xs" loading={isPending} {...props}>
          {label}
        </Button>
      )}
    </FileButton>
  );
}
