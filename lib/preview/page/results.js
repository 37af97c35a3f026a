// The check's result in words. All is set as text, since names come from users.

import { boxes, data, element } from 'preview/data.js';
import { worstViews } from 'preview/frames.js';
import { engines, labels, onTarget, shown, worstOf } from 'preview/words.js';

/**
 * @typedef {import('preview/data.js').Place} Place
 * @typedef {import('preview/data.js').Failure} Failure
 * @typedef {(place: Place) => void} Visit
 * @typedef {(view: import('preview/frames.js').Worst) => void} VisitWorst
 */

/** @type {(tag: string, className: string, ...children: (string | Node)[]) => HTMLElement} */
export function make(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

/** @type {(text: string, onclick: () => void) => HTMLElement} */
const link = (text, onclick) => Object.assign(make('button', 'link', text), { onclick });

/** @type {(place: Place, visit: Visit, text?: string) => HTMLElement} */
const linkTo = (place, visit, text = place.chunk) => link(text, () => visit(place));

/** @type {(className: string, cells: (string | Node)[]) => HTMLElement} */
const row = (className, cells) => make('tr', className, ...cells.map((cell) => make('td', '', cell)));

function verdict() {
  const { failures, budgets } = data.check;
  const measured = failures.filter(({ figure }) => figure !== 'stale');
  const isOver = measured.some(({ figure }) => figure in budgets);
  const fault = measured.length > 0 ? `${isOver ? 'Over budget' : 'Overflows'} ${onTarget}` : '';
  if (measured.length < failures.length) return fault ? `Stale, and ${fault.replace('O', 'o')}` : 'Stale: build again';
  return fault || (Object.keys(budgets).length > 0 ? `Within budget ${onTarget}` : 'No budget is set');
}

/**
 * The chunk that is most times over a budget, or else the one that is furthest from the heightmap.
 * @returns {{ place: Place, why: string } | undefined}
 */
function worstChunk() {
  const { check, manifest, worst } = data;
  /** @type {(failure: Failure) => number} */
  const excess = ({ value, budget }) => (value === null ? Infinity : value / Math.max(budget ?? 0, 1e-9));
  const [failure] = check.failures
    .filter(({ chunk, figure }) => boxes.has(chunk) && figure in labels)
    .sort((a, b) => excess(b) - excess(a) || 0);
  const key = failure?.figure ?? Object.keys(labels).find((figure) => figure in worst);
  if (!key) return undefined;
  const place = failure ?? worst[key];
  const value = data.figures[place.level][place.chunk]?.[key];
  const [what, unit = ''] = labels[key].split(',');
  const { bound_m } = manifest.levels[0];
  const beyond = !failure && key === 'max_error_m' && (value ?? 0) > bound_m * (1 + 1e-6);
  const amount = `${shown(value)}${value === null ? '' : unit}${beyond ? `, over the bound of ${shown(bound_m)} m` : ''}`;
  return { place, why: `${place.level > 0 ? `, level ${place.level}` : ''}. ${what} ${onTarget}: ${amount}.` };
}

/**
 * The first of each kind, and the rest folded away.
 * @param {Visit} visit
 */
function fillFailures(visit) {
  const mostListed = 200;
  /** @param {Failure} failure */
  const line = (failure) =>
    make('p', '', `${failure.message}; ${failure.advice} `, boxes.has(failure.chunk) ? linkTo(failure, visit, 'Show') : '');
  const failures = data.check.failures.filter(({ figure }) => !worstViews.some(({ budget }) => budget === figure));
  /** @param {Failure} failure */
  const kindOf = ({ figure, chunk }) => `${figure} ${boxes.has(chunk)}`;
  for (const kind of new Set(failures.map(kindOf))) {
    const [first, ...rest] = failures.filter((failure) => kindOf(failure) === kind);
    // What is stale goes under the verdict, since it puts every figure in doubt.
    const list = element(first.figure === 'stale' ? 'stale' : 'failures');
    list.append(line(first));
    if (rest.length === 0) continue;
    const more = make('details', '', make('summary', '', `${rest.length} more of this kind`), ...rest.slice(0, mostListed).map(line));
    if (rest.length > mostListed) more.append(make('p', '', 'terrabake check --json lists them all.'));
    list.append(more);
  }
}

/** @param {VisitWorst} visit */
function fillFrames(visit) {
  const { budgets, failures, frames } = data.check;
  element('views').textContent = `The worst of ${frames.places.length * frames.directions.length} views in a game`;
  element('frames').append(row('', ['', 'worst', 'budget', 'camera']));
  for (const view of worstViews) {
    const failure = failures.find(({ figure }) => figure === view.budget);
    const cells = [view.label, shown(view.value), shown(budgets[view.budget]), link(`go (${engines[view.engine]})`, () => visit(view))];
    element('frames').append(row(failure ? 'over' : '', cells));
    if (failure) element('frame-failures').append(make('p', '', `${failure.message}; ${failure.advice} `, link('Show', () => visit(view))));
  }
}

/**
 * @param {Visit} visit
 * @param {VisitWorst} visitWorst
 */
export function fillResults(visit, visitWorst) {
  const { check } = data;
  element('verdict').textContent = verdict();
  element('verdict').className = check.failures.length > 0 ? 'over' : '';
  const worst = worstChunk();
  if (worst) element('worst').append('Worst chunk: ', linkTo(worst.place, visit), worst.why);
  fillFailures(visit);
  fillFrames(visitWorst);
  element('warnings').append(...data.warnings.map((warning) => make('p', '', `Warning: ${warning}`)));

  element('target').textContent = `Figures ${onTarget}`;
  /** @type {import('preview/data.js').Figures} */
  const figures = { ...check.models[check.target], triangles: check.most_triangles };
  const meshes = data.figures.flatMap((level) => Object.values(level));
  const rows = Object.entries(labels).flatMap(([key, label]) => {
    if (key.endsWith('_texels')) {
      figures[key] = worstOf(meshes, key);
      if (figures[key] === undefined) return [];
    }
    const place = figures[key] === undefined ? undefined : data.worst[key];
    const cells = [label, shown(figures[key]), shown(check.budgets[key]), place ? linkTo(place, visit) : ''];
    return row(check.failures.some(({ figure }) => figure === key) ? 'over' : '', cells);
  });
  element('budgets').append(row('', ['', 'worst', 'budget', 'where']), ...rows);
}
