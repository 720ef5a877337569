import { Button, FileButton } from '@mantine/core';
import { modals } from '@mantine/modals';
import { useRef } from 'react';
import { ErrorNotice } from '../components/Tone';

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

/** A dialog, since a toast would be gone before the reason is read. */
export function showRefusal(title: string, error: Error): void {
  modals.open({ title, children: <ErrorNotice error={error} /> });
}
