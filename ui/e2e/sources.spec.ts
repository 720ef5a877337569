import type { Schemas } from '../src/api/types';
import { alert, button, field, goTo, link, section } from './support/actions';
import { startSimulators } from './support/simulators';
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
  await expect(section(page, 'Poll log').getByRole('listitem').first()).toContainText(/^1 event/);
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

test('a site is moved only on the user’s word, and Verify names each difference', async ({
  page,
  axiom,
}) => {
  // A simulator dates its history from its own start, so a second one disagrees with the first.
  const later = await startSimulators();
  try {
    await page.goto('/sources/sample-jira');
    await button(page, 'Pause').click();
    await expect(section(page, 'Status')).toContainText('Paused');
    await button(page, 'Edit').click();
    await field(page, 'Site').fill(later.jira.url);
    await button(page, 'Save').click();
    await alert(page, 'from another address').getByRole('checkbox').check();
    await button(page, 'Save').click();
    await expect(section(page, 'Status')).toContainText(later.jira.url);

    await button(page, 'Verify').click();
    await expect(alert(page, /\d differences/)).toBeVisible();

    const { differences } = await axiom.call<Schemas['VerifyReport']>(
      'POST',
      '/api/v1/event-sources/sample-jira/verify',
    );
    const verification = section(page, 'Verification');
    await expect(verification.getByRole('listitem')).toHaveText(
      differences.slice(0, 50).map(({ issue, kind, detail }) => `${issue} ${kind}${detail}`),
    );
    await expect(verification).toContainText('run axiom verify sample-jira');
  } finally {
    later.stop();
  }
});
