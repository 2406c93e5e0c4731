// The page's script. Its source is copied into the page, so the function may use nothing from outside
// itself. The DOM's own types are global and would leak into all the code that runs in Node, so the
// few members that are needed are declared here.

interface Element {
  id: string;
  hidden: boolean;
  checked: boolean;
  textContent: string;
  dataset: Record<string, string | undefined>;
  ariaCurrent: string | null;
  matches(selector: string): boolean;
  querySelector(selector: string): Element | null;
  querySelectorAll(selector: string): Iterable<Element>;
  addEventListener(type: 'click' | 'change', listener: () => void): void;
  scrollIntoView(options: { block: 'nearest' }): void;
}

interface KeyPress {
  key: string;
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  preventDefault(): void;
}

interface Window {
  document: Element;
  location: { hash: string };
  addEventListener(type: 'hashchange' | 'keydown', listener: (event: KeyPress) => void): void;
}

export function enableStepping(window: Window): void {
  const { document, location } = window;
  const all = (parent: Element, selector: string) => [...parent.querySelectorAll(selector)];

  function stepper(article: Element) {
    const part = (selector: string) => article.querySelector(selector) as Element;
    const steps = all(article, '.step');
    const states = all(article, '.state');
    const every = part('.every');
    const shown = () => steps.filter((step) => every.checked || !step.matches('.quiet'));
    let current = article.querySelector('.illegal') ?? shown()[0];

    function choose(step: Element | undefined, reveal = true): void {
      if (!step) return;
      current = step;
      for (const each of steps) each.ariaCurrent = each === step ? 'step' : null;
      for (const [index, state] of states.entries()) state.hidden = String(index) !== step.dataset.state;
      const text = (selector: string) => step.querySelector(selector)?.textContent;
      part('.position').textContent = `${shown().indexOf(step) + 1} of ${shown().length}, at ${text('time')}`;
      part('.now').textContent = `${step.dataset.actor} ${text('b') ?? 'sends a command'}`;
      // The commands of hidden steps led up to this one.
      const previous = shown()[shown().indexOf(step) - 1] as Element;
      part('.command').textContent = steps
        .slice(steps.indexOf(previous) + 1, steps.indexOf(step) + 1)
        .filter(({ dataset }) => dataset.actor === step.dataset.actor)
        .flatMap((each) => each.querySelector('code')?.textContent ?? [])
        .join('\n');
      if (reveal) step.scrollIntoView({ block: 'nearest' });
    }
    const move = (by: number) => choose(shown()[shown().indexOf(current as Element) + by]);
    const refilter = () => {
      const at = steps.indexOf(current as Element);
      choose(shown().findLast((step) => steps.indexOf(step) <= at) ?? shown()[0]);
    };

    for (const step of steps) step.addEventListener('click', () => choose(step));
    part('.back').addEventListener('click', () => move(-1));
    part('.forward').addEventListener('click', () => move(1));
    every.addEventListener('change', refilter);
    choose(current, false);
    return new Map([
      ['ArrowLeft', () => move(-1)],
      ['ArrowRight', () => move(1)],
      ['Home', () => choose(shown()[0])],
      ['End', () => choose(shown().at(-1))],
      [
        'c',
        () => {
          every.checked = !every.checked;
          refilter();
        },
      ],
    ]);
  }

  const articles = all(document, 'article');
  const links = all(document, 'nav a');
  const keys = articles.map(stepper);
  let open = 0;
  function showCase(): void {
    open = Math.max(
      0,
      articles.findIndex(({ id }) => location.hash === `#${id}`),
    );
    for (const [index, article] of articles.entries()) article.hidden = index !== open;
    for (const [index, link] of links.entries()) link.ariaCurrent = index === open ? 'true' : null;
  }

  window.addEventListener('hashchange', showCase);
  window.addEventListener('keydown', (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const neighbour = key === 'n' ? articles[open + 1] : key === 'p' ? articles[open - 1] : undefined;
    if (neighbour) location.hash = neighbour.id;
    const action = keys[open]?.get(key);
    if (action) event.preventDefault();
    action?.();
  });
  showCase();
}
