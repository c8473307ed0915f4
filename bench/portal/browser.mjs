// @ts-check
// Uses the portal in Chromium as a person would. TestPortalInChromium, in cmd/memo,
// runs it in a clone that has a few notes.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

/** @typedef {import('playwright-core').Page} Page */

/** @param {string[]} args */
const memo = (...args) => execFileSync('memo', args, { encoding: 'utf8' });

/** @param {Page} page */
async function checkPage(page) {
  await page.evaluate(axe.source);
  const { violations } = /** @type {import('axe-core').AxeResults} */ (
    await page.evaluate(`axe.run({ preload: false, resultTypes: ['violations'] })`)
  );
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), [], page.url());
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${page.url()} scrolls sideways`);
}

/**
 * Presses a key that leads to another page.
 * @param {Page} page
 * @param {string} key
 */
async function submit(page, key) {
  await Promise.all([page.waitForEvent('load'), page.keyboard.press(key)]);
}

/**
 * @param {Page} page
 * @param {string} home
 */
async function visitEveryPage(page, home) {
  const [{ id }] = JSON.parse(memo('list', '--state', 'stale', '--json'));
  const paths = ['', 'items', `items/${id}`, 'review', 'code', 'code?file=cart.ts&symbol=total', 'activity', 'settings/keys'];
  const plainer = [`items/${id}/edit`, 'code?file=cart.ts', 'settings', 'settings/members', 'settings/audit', '../..'];
  for (const [width, colorScheme, all] of /** @type {const} */ ([[375, 'dark', paths], [1280, 'light', [...paths, ...plainer]]])) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    for (const path of all) {
      await page.goto(home + path);
      await checkPage(page);
    }
  }
}

/**
 * @param {Page} page
 * @param {string} home
 */
async function search(page, home) {
  await page.goto(home + 'items');
  await page.keyboard.type('/coupons');
  await page.waitForFunction(() => document.querySelectorAll('#results li').length === 1);
  await page.waitForURL(/items\?q=coupons$/);
  await page.reload();
  assert.match(await page.locator('#results').innerText(), /Coupons never stack <img src=x onerror=alert\(1\)>/);
}

/**
 * @param {Page} page
 * @param {string} home
 */
async function reviewByKeyboard(page, home) {
  assert.doesNotMatch(memo('context', 'shipping abroad'), /confirmed by/);
  await page.goto(home + 'review?state=pending');
  await page.keyboard.press('j');
  await submit(page, 'e');
  await page.getByLabel('Text').fill('Shipping abroad takes nine days');
  await page.getByRole('button', { name: 'Save' }).focus();
  await submit(page, 'Enter');
  await submit(page, 'c'); // the focus is back on the same row
  assert.match(memo('context', 'shipping abroad'), /Shipping abroad takes nine days.*confirmed by Ann/);

  await submit(page, 'd');
  await checkPage(page);
  await page.keyboard.type('Gift cards do');
  await page.keyboard.press('Tab');
  await submit(page, 'Enter');
  assert.match(memo('context', 'coupons'), /Gift cards do/);

  await page.goto(home + 'review');
  await page.keyboard.press('a');
  await page.getByText('2 selected').waitFor();
  await submit(page, 'f');
  await page.getByText('Nothing to review').waitFor();
  assert.doesNotMatch(memo('context', 'coupons'), /Coupons/);
}

/**
 * @param {Page} page
 * @param {string} home
 */
async function watchActivity(page, home) {
  await page.goto(home + 'activity');
  memo('note', 'Refunds go to the first card');
  await page.getByText('Refunds go to the first card').waitFor();
}

const server = spawn('memo', ['ui', '--no-open', '--json'], { stdio: ['ignore', 'pipe', 'inherit'] });
try {
  const [line] = await once(createInterface(server.stdout), 'line', { signal: AbortSignal.timeout(60_000) });
  const browser = await chromium.launch({
    executablePath: process.argv[2],
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const page = await browser.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(JSON.parse(line).url);
  const home = page.url();
  for (const step of [visitEveryPage, search, reviewByKeyboard, watchActivity]) await step(page, home);
  assert.deepEqual(errors, []);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  await checkPage(page);
  await browser.close();
} finally {
  server.kill();
}
