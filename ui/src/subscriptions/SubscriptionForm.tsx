import {
  Button,
  Group,
  Input,
  MultiSelect,
  Select,
  Stack,
  Switch,
  TagsInput,
  Text,
  TextInput,
} from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useMediaQuery } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { useRef, useState } from 'react';
import { useNavigate } from 'react-router';
import { createSubscription, updateSubscription } from '../api/subscriptions';
import type { Subscription } from '../api/types';
import { toast } from '../components/dialogs';
import { Columns, Section } from '../components/Page';
import { ErrorNotice } from '../components/Tone';
import { useLeaveWarning } from '../components/useLeaveWarning';
import { usePageKeys } from '../components/usePageKeys';
import { fullTime } from '../lib/format';
import { useFields } from '../schemas/useFields';
import { type Draft, draftFrom } from './draft';
import { ExpressionEditor, type ExpressionEditorHandle } from './ExpressionEditor';
import { FieldsPanel, typeToShow } from './FieldsPanel';
import { FilterProblems } from './FilterProblems';
import { Preview } from './Preview';
import { confirmReplay, REPLAY_CHOICES } from './replay';
import { AddRouteMenu, RouteForms } from './RouteForms';
import { routeNames } from './routeKinds';
import classes from './subscriptions.module.css';
import { openTestDialog } from './TestDialog';
import { useRuleCheck } from './useRuleCheck';

export function SubscriptionForm({ start, saved }: { start: Draft; saved?: Subscription }) {
  const navigate = useNavigate();
  const form = useForm({
    initialValues: { ...start, replay: 'none' },
    validate: { name: isNotEmpty('Give the subscription a name.') },
  });
  const { replay, ...draft } = form.values;
  const hasEdits = form.isDirty();
  useLeaveWarning(hasEdits);

  const save = useMutation({
    meta: { showsError: true },
    async mutationFn() {
      const history = await confirmReplay(replay, draft, saved);
      if (!history) return undefined;
      const body = { ...draft, ...history, description: draft.description || null };
      return saved ? updateSubscription(saved.id, body) : createSubscription(body);
    },
  });

  const submit = (then: (subscription: Subscription) => void) =>
    form.onSubmit(
      () =>
        save.mutate(undefined, {
          onSuccess(subscription) {
            if (!subscription) return;
            // The routes now have their ids.
            form.setInitialValues({ ...draftFrom(subscription), replay: 'none' });
            form.reset();
            if (!saved) void navigate(`/subscriptions/${subscription.id}`, { replace: true });
            then(subscription);
          },
        }),
      () => form.getInputNode('name')?.focus(),
    );
  const saveOnly = submit(({ enabled }) =>
    toast(enabled ? 'Saved. It acts on each new event that matches.' : 'Saved, and turned off.'),
  );
  // Until its own page opens, a subscription that was just created would be created again.
  const isSaving = save.isPending || (!saved && save.data !== undefined);
  usePageKeys([['mod+s', () => isSaving || saveOnly()]], { whileTyping: true });

  const editor = useRef<ExpressionEditorHandle>(null);
  const [pickedType, setPickedType] = useState('issue.created');
  const shownType = typeToShow(draft.eventTypes, pickedType);
  const { eventTypes, fields, observed } = useFields(shownType);
  const check = useRuleCheck(draft);
  const isNarrow = useMediaQuery('(max-width: 68em)', false, { getInitialValueInEffect: false });
  const fieldsPanel = (
    <FieldsPanel
      subscribedTypes={draft.eventTypes}
      type={shownType}
      onPickType={setPickedType}
      onInsert={(path) => editor.current?.insert(path)}
      onAddCondition={(condition) => editor.current?.addCondition(condition)}
    />
  );

  return (
    <form onSubmit={saveOnly}>
      <Columns aside={!isNarrow && fieldsPanel} asideWidth={350}>
        <Stack gap="md">
          <TextInput
            label="Name"
            placeholder="Bugs in my project"
            {...form.getInputProps('name')}
          />
          <MultiSelect
            label="Event types"
            placeholder={draft.eventTypes.length === 0 ? 'All types' : undefined}
            data={eventTypes.map(({ type }) => type)}
            searchable
            hidePickedOptions
            nothingFoundMessage="No such type"
            {...form.getInputProps('eventTypes')}
          />
          <Stack gap={0}>
            <Input.Label component="div">Filter</Input.Label>
            <ExpressionEditor
              ref={editor}
              initialValue={start.filterExpression}
              problems={check.problems}
              fields={[...(fields.data ?? []), ...observed]}
              onChange={(expression) => form.setFieldValue('filterExpression', expression)}
            />
            <FilterProblems
              problems={check.problems}
              onPick={(problem) => editor.current?.goTo(problem)}
            />
          </Stack>
        </Stack>
        {isNarrow && fieldsPanel}
        <Preview check={check} />
        <Section
          title="Routes"
          description="What happens for each matching event, in this order."
          actions={
            <AddRouteMenu
              onAdd={(route) => form.setFieldValue('routing', [...draft.routing, route])}
            />
          }
        >
          <RouteForms
            value={draft.routing}
            onChange={(routing) => form.setFieldValue('routing', routing)}
          />
        </Section>
        <Section title="More">
          <Select
            label="Events that are already stored"
            description={`${saved ? `It covers events from ${fullTime(saved.processEventsFrom)} on. ` : ''}You see how many there are before any is routed.`}
            data={REPLAY_CHOICES}
            allowDeselect={false}
            {...form.getInputProps('replay')}
          />
          <TextInput label="Description" {...form.getInputProps('description')} />
          <TagsInput
            label="Labels"
            placeholder="Type one, then Enter"
            {...form.getInputProps('labels')}
          />
        </Section>
      </Columns>
      <div className={classes.saveBar}>
        <ErrorNotice error={save.error} />
        <Group gap="xs">
          <Switch label="On" {...form.getInputProps('enabled', { type: 'checkbox' })} />
          <Text size="sm" c="dimmed" flex={1} miw={0} truncate>
            <Text span inherit visibleFrom="sm">
              · {routeNames(draft.routing)}
            </Text>
          </Text>
          {saved && hasEdits && (
            <Text size="xs" c="dimmed" visibleFrom="sm">
              Unsaved changes
            </Text>
          )}
          <Button
            variant="default"
            leftSection={<FlaskConical size={15} />}
            disabled={draft.routing.length === 0 || isSaving}
            onClick={() => (saved && !hasEdits ? openTestDialog(saved) : submit(openTestDialog)())}
          >
            {saved && !hasEdits ? 'Test' : 'Save and test'}
          </Button>
          <Button type="submit" loading={isSaving} disabled={saved && !hasEdits}>
            {saved ? 'Save' : 'Create'}
          </Button>
        </Group>
      </div>
    </form>
  );
}
