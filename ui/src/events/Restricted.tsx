import { Badge } from '@mantine/core';
import { Lock } from 'lucide-react';

export function Restricted() {
  return (
    <Badge c="var(--warning)" flex="none" leftSection={<Lock size={12} />}>
      Restricted
    </Badge>
  );
}
