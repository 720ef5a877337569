import { useMutation } from '@tanstack/react-query';
import { getSource } from '../../api/sources';
import type { Source } from '../../api/types';
import { ask } from '../../components/dialogs';
import { replaceToken } from '../saveSource';
import { makeToken, rememberToken } from './token';

export function useNewToken(source: Source) {
  return useMutation({
    async mutationFn() {
      const isAgreed =
        !source.secretName ||
        (await ask({
          title: `Make a new token for ${source.name}?`,
          body: 'Programs that have the old one are turned away until you give them the new one.',
          confirm: 'Make a new token',
        }));
      if (!isAgreed) return;
      const token = makeToken();
      await rememberToken(await replaceToken(await getSource(source.id), token), token);
    },
  });
}
