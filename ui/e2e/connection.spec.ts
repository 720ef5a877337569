import { alert, button, field, goTo } from './support/actions';
import { expect, test } from './support/test';

test('the page says when Axiom stops, and comes back with what was typed', async ({
  page,
  axiom,
}) => {
  await page.goto('/subscriptions/new');
  await field(page, 'Name').fill('Half written');
  await axiom.stop();
  await expect(alert(page, 'Axiom is not running')).toContainText('Start it');
  await axiom.start();
  await expect(field(page, 'Name')).toBeVisible();
  await expect(field(page, 'Name')).toHaveValue('Half written');
});

test('a lost login says how to get back in, and a launch in another tab mends it', async ({
  page,
  context,
  axiom,
}) => {
  await page.evaluate(() => localStorage.setItem('axiom.token', 'from-a-deleted-folder'));
  await page.goto('/sources');
  await expect(alert(page, 'This browser is not signed in')).toContainText('Open Axiom again');
  const loginLink = await axiom.loginLink();
  await (await context.newPage()).goto(loginLink);
  await expect(page.getByText('No sources yet')).toBeVisible();

  // The link is spent by now, which must not sign anyone out.
  await page.goto(loginLink);
  await expect(page.getByRole('heading', { name: 'Welcome to Axiom' })).toBeVisible();
});

test('a page that cannot be loaded says why, and tries again', async ({ page }) => {
  const json = { message: 'The disk is full', errorCode: 500 };
  await page.route('**/api/v1/subscriptions?*', (route) => route.fulfill({ status: 500, json }));
  await goTo(page, 'Subscriptions');
  await expect(alert(page, json.message)).toBeVisible();
  await page.unrouteAll();
  await button(page, 'Try again').click();
  await expect(page.getByText('No subscriptions yet')).toBeVisible();
});

test('Quit ends the program', async ({ page, axiom }) => {
  await button(page, 'Quit').click();
  await button(page, 'Quit Axiom').click();
  await expect(alert(page, 'Axiom has quit')).toBeVisible();
  await expect.poll(() => axiom.isRunning).toBe(false);
});
