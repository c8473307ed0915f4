// @ts-check
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { ignores: ['gateway/**'], languageOptions: { globals: globals.node } },
  { files: ['**/portal/**/*.mjs'], languageOptions: { globals: globals.browser } },
];
