import { addRoute, alert, button, editor, field, section } from './support/actions';
import { expect, test } from './support/test';

test('a save over another tab’s is refused, and both edits can be kept', async ({
  page,
  context,
  axiom,
}) => {
  const { id } = await axiom.subscribe({ name: 'Bugs', routing: [{ type: 'notify' }] });
  const saved = () => axiom.call('GET', `/api/v1/subscriptions/${id}`);
  await page.goto(`/subscriptions/${id}`);
  await field(page, 'Description').fill('Typed here');

  const other = await context.newPage();
  await other.goto(`/subscriptions/${id}`);
  await field(other, 'Name').fill('Defects');
  await editor(other).fill("event.source == 'jira'");
  await button(other, 'Save').click();
  await expect(other.getByText('Saved.')).toBeVisible();

  await button(page, 'Save').click();
  await expect(alert(page, 'changed somewhere else')).toContainText('Name is now “Defects”');
  await expect(field(page, 'Description')).toHaveValue('Typed here');
  expect(await saved()).toMatchObject({ name: 'Defects', description: null });

  await button(page, 'Keep my changes').click();
  await expect(editor(page)).toHaveText("event.source == 'jira'");
  await button(page, 'Save').click();
  await expect.poll(saved).toMatchObject({
    name: 'Defects',
    description: 'Typed here',
    filterExpression: "event.source == 'jira'",
  });

  await field(other, 'Name').fill('Faults');
  await button(other, 'Save').click();
  await button(other, 'Discard my changes').click();
  await expect(field(other, 'Name')).toHaveValue('Defects');
  await expect(field(other, 'Description')).toHaveValue('Typed here');
  await expect(button(other, 'Save')).toBeDisabled();
});

test('what is typed during a save is kept', async ({ page, axiom }) => {
  const { id } = await axiom.subscribe({ name: 'Bugs', routing: [{ type: 'notify' }] });
  await page.goto(`/subscriptions/${id}`);
  await field(page, 'Name').fill('Defects');
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(`**/api/v1/subscriptions/${id}`, (route) =>
    released.then(() => route.continue()),
  );
  await button(page, 'Save').click();
  await field(page, 'Description').fill('Meanwhile');
  release();
  await expect(page.getByText('Saved. It acts')).toBeVisible();
  await expect(field(page, 'Description')).toHaveValue('Meanwhile');
  await expect(page.getByText('Unsaved changes')).toBeVisible();
});

test('the switch in the list undoes no edit made elsewhere', async ({ page, axiom }) => {
  const subscription = await axiom.subscribe({ name: 'Bugs', routing: [{ type: 'notify' }] });
  const path = `/api/v1/subscriptions/${subscription.id}`;
  await page.goto('/subscriptions');
  await expect(page.getByText('Listening')).toBeVisible();
  await axiom.call('PUT', path, { ...subscription, name: 'Defects' });
  await page.getByRole('switch', { name: 'Bugs is on' }).press('Space');
  await expect
    .poll(() => axiom.call('GET', path))
    .toMatchObject({ name: 'Defects', enabled: false });
});

test('Enter in a picker chooses, and submits nothing', async ({ page }) => {
  const saves: string[] = [];
  page.on('request', (request) => {
    if (request.method() === 'POST' && request.url().endsWith('/subscriptions'))
      saves.push(request.url());
  });
  await page.goto('/subscriptions/new');
  await field(page, 'Name').fill('Not yet');
  await expect(button(page, 'event.payload.issue.state')).toBeVisible();
  await field(page, 'Event types').click();
  await page.keyboard.type('pr.merg');
  await page.keyboard.press('Enter');
  await expect(field(page, 'Show the fields of')).toHaveValue('pr.merged');
  for (const label of [
    'Event types',
    'Show the fields of',
    'Events that are already stored',
    'Labels',
  ])
    await field(page, label).press('Enter');
  await expect(field(page, 'Show the fields of')).toHaveValue('pr.merged');
  expect(saves).toEqual([]);

  await field(page, 'Name').press('Enter');
  await expect(page.getByText('Listening')).toBeVisible();
});

test('a misspelt path under sourceData gets a warning', async ({ page }) => {
  await page.goto('/subscriptions/new');
  await editor(page).fill("event.sourceData.priorty.name == 'High'");
  await expect(page.getByRole('status', { name: 'Problems in the filter' })).toContainText(
    'did you mean `priority`',
  );
  await field(page, 'Name').fill('Urgent');
  await button(page, 'Create').click();
  await expect(page.getByText('Saved, but see its warnings')).toBeVisible();
  await expect(page.getByText('Check the rule')).toBeVisible();
});

test('two paths that are clicked in turn are joined', async ({ page }) => {
  await page.goto('/subscriptions/new');
  const fields = section(page, 'Event fields');
  await button(fields, 'event.payload.issue.state').click();
  await button(fields, 'event.payload.issue.title').click();
  await expect(editor(page)).toHaveText('event.payload.issue.state && event.payload.issue.title');
});

test('refusals and warnings use the words of the form', async ({ page }) => {
  await page.goto('/subscriptions/new');
  await field(page, 'Name').fill('Words');
  await addRoute(page, 'Webhook');
  await field(page, 'URL').fill('localhost/hook');
  await button(page, 'Create').click();
  await expect(alert(page, 'not saved')).toContainText('Route 2, Address: is not an http');

  await field(page, 'URL').fill('http://localhost/hook');
  await addRoute(page, 'Archive file');
  await field(page, 'File').fill('s3://bucket/events.jsonl');
  await button(page, 'Create').click();
  await expect(alert(page, 'Route 3, File: begins with s3://')).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText('routing[');
});
