// One file that needs nothing else. Its policy lets no script run but its own, and nothing load.

import { hash } from 'node:crypto';
import { Markup, markup } from '../markup.ts';
import { STYLE } from './style.ts';

export function page(title: string, body: Markup, script?: string): string {
  const scripts = script ? `; script-src 'sha256-${hash('sha256', script, 'base64')}'` : '';
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'${scripts}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
${body}
${script && markup`<script>${new Markup(script)}</script>`}
</body>
</html>
`.source;
}
