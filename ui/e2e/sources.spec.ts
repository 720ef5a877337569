import type { Schemas } from '../src/api/types';
import { alert, button, field, goTo, link, section } from './support/actions';
import { expect, test } from './support/test';

test.beforeEach(({ axiom, simulators }) => axiom.connect(simulators, 'jira'));

test('an expired token raises a banner on every page, and is replaced from it', async ({
  page,
  axiom,
  simulators,
}) => {
  await simulators.tell({ do: 'set-token', token: 'the-new-token' });
  await simulators.tell({ do: 'create', title: 'Made meanwhile' });
  await axiom.poll('jira');
  const banner = alert(page, 'Sample Jira is failing');
  for (const name of ['Subscriptions', 'Sources', 'Catalogue', 'Settings', 'Events']) {
    await goTo(page, name);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
    await expect(banner).toBeVisible();
  }

  await button(banner, 'Replace token').click();
  const dialog = page.getByRole('dialog');
  await field(page, 'API token').fill('still-wrong');
  await button(dialog, 'Test and save').click();
  await expect(dialog.getByRole('alert')).toContainText('token');
  await field(page, 'API token').fill('the-new-token');
  await button(dialog, 'Test and save').click();
  await expect(banner).toBeHidden();
  await page.getByRole('searchbox').fill('meanwhile');
  await expect(page.getByRole('article')).toHaveText([/Made meanwhile/]);
});

test('a source is polled, verified, edited and deleted', async ({ page, axiom, simulators }) => {
  await page.goto('/sources');
  await expect(page.getByText('Healthy')).toBeVisible();
  await link(page, 'Sample Jira').click();
  await simulators.tell({ do: 'create', title: 'One more' });
  await button(page, 'Poll now').click();
  await expect(section(page, 'Poll log').getByRole('listitem').first()).toContainText(
    '1 events ingested',
  );
  await button(page, 'Verify').click();
  await expect(section(page, 'Verification')).toContainText('Nothing is missing');

  await button(page, 'Edit').click();
  await field(page, 'Name').fill('Shop');
  await field(page, 'Seconds between polls').fill('120');
  await button(page, 'Save').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Shop');
  await expect(section(page, 'Status')).toContainText('Every 2 minutes');

  await button(page, 'Delete').click();
  await page.getByLabel('Delete its events too').check();
  await button(page, 'Delete source').click();
  await expect(page.getByText('No sources yet')).toBeVisible();
  expect((await axiom.events()).totalCount).toBe(0);
});

test('a verification that finds a difference names it', async ({ page, axiom }) => {
  // A sound Axiom has no differences, so one is added to its report.
  const report = await axiom.call<Schemas['VerifyReport']>(
    'POST',
    '/api/v1/event-sources/sample-jira/verify',
  );
  report.ok = false;
  report.counts.missing = 1;
  report.differences.push({
    kind: 'missing',
    issue: 'SHOP-7',
    sourceEventId: null,
    detail: 'A comment has no event',
  });
  await page.route('**/verify', (route) => route.fulfill({ json: report }));
  await page.goto('/sources/sample-jira');
  await button(page, 'Verify').click();
  await expect(alert(page, '1 difference')).toBeVisible();
  await expect(section(page, 'Verification').getByRole('listitem')).toHaveText(
    /SHOP-7 missing.*A comment has no event/,
  );
});
