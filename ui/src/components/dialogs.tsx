import { Button, Group, Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';

interface Question {
  title: string;
  body: ReactNode;
  confirm: string;
  cancel?: string;
  isDestructive?: boolean;
}

/** Asks a yes or no question. Closing the dialog means no. */
export function ask({ title, body, confirm, cancel = 'Cancel', isDestructive }: Question) {
  return new Promise<boolean>((answer) => {
    modals.openConfirmModal({
      title,
      children: (
        <Text component="div" size="sm">
          {body}
        </Text>
      ),
      labels: { confirm, cancel },
      confirmProps: { color: isDestructive ? 'red' : undefined },
      groupProps: { gap: 'xs', mt: 'lg' },
      onConfirm: () => answer(true),
      onClose: () => answer(false),
    });
  });
}

export function toast(message: string): void {
  notifications.show({ message });
}

interface DialogButtonsProps {
  submit: string;
  cancel?: string;
  isPending: boolean;
  isDisabled?: boolean;
  isDestructive?: boolean;
  onCancel: () => void;
}

export function DialogButtons({
  submit,
  cancel = 'Cancel',
  isPending,
  isDisabled,
  isDestructive,
  onCancel,
}: DialogButtonsProps) {
  return (
    <Group justify="flex-end" gap="xs" mt="xs">
      <Button variant="default" onClick={onCancel}>
        {cancel}
      </Button>
      <Button
        type="submit"
        loading={isPending}
        disabled={isDisabled}
        color={isDestructive ? 'red' : undefined}
      >
        {submit}
      </Button>
    </Group>
  );
}
