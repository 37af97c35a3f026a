// The text beside the picture. It is only ever set as text, since names come from users.

import { data, element } from 'preview/data.js';

const labels = {
  max_error_m: 'Height error, m',
  position_error_m: 'Vertex moved, m',
  seam_gap_m: 'Seam gap, m',
  splat_uv_error_texels: 'Splat UV, texels',
  detail_uv_error_texels: 'Layer UV, texels',
  triangles: 'Triangles in a chunk',
};

/** @param {number | null | undefined} value */
function shown(value) {
  if (value === undefined) return '–';
  return value === null ? 'overflow' : String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
}

/**
 * @param {string} id
 * @param {{ cells: string[], over?: boolean }[]} rows
 */
function fillTable(id, rows) {
  const table = /** @type {HTMLTableElement} */ (document.getElementById(id));
  table.replaceChildren();
  for (const { cells, over } of rows) {
    const row = table.insertRow();
    row.className = over ? 'over' : '';
    for (const text of cells) row.insertCell().textContent = text;
  }
}

/** What never changes. */
export function fillPanel() {
  const { check, manifest } = data;
  document.title = element('name').textContent = data.name;
  element('level').append(...manifest.levels.map((_, i) => new Option(String(i))), new Option('by distance', 'auto'));
  element('palette').append(...manifest.materials[0].palettes.map(({ name }, i) => new Option(name, String(i))));
  element('moving').hidden = !manifest.grass && !manifest.materials.some((material) => material.scrolls);
  element('ramp').style.background = `linear-gradient(90deg, ${data.heat_colours.map((rgb) => `rgb(${rgb})`)})`;
  element('verdict').textContent = `${check.failures.length > 0 ? 'Over budget' : 'Within budget'} under ${check.target}`;
  element('verdict').className = check.failures.length > 0 ? 'over' : '';
  /** @type {import('preview/data.js').Figures} */
  const worst = { ...check.models[check.target], triangles: check.most_triangles };
  const rows = Object.entries(labels).map(([key, label]) => ({
    cells: [label, shown(worst[key]), shown(check.budgets[key])],
    over: check.failures.some(({ figure }) => figure === key),
  }));
  fillTable('budgets', [{ cells: ['', 'worst', 'budget'] }, ...rows]);
  for (const figure of new Set(check.failures.map((failure) => failure.figure))) {
    const [{ message, advice }] = check.failures.filter((failure) => failure.figure === figure);
    element('failures').append(Object.assign(document.createElement('p'), { textContent: `${message}; ${advice}` }));
  }
}

/** @param {import('preview/gpu.js').View} view */
export function updatePanel(view) {
  const triangles = view.shown.reduce((sum, { chunk, level }) => sum + chunk.levels[level].triangles, 0);
  element('status').textContent = `${triangles.toLocaleString('en')} triangles in ${view.shown.length} chunks`;
  const levels = [...new Set(view.shown.map(({ level }) => level))];
  const bound = levels.length === 1 ? `${shown(data.manifest.levels[levels[0]].bound_m)} m` : "each level's bound";
  const detail = data.errors_by_sample ? '' : ' This is the largest in each chunk; give --heightmap to see each sample.';
  element('legend').hidden = !view.heat;
  element('range').textContent = `From 0 to ${bound}, and red beyond.${detail}`;

  const chosen = view.shown.find(({ chunk }) => chunk.name === view.chosen);
  element('chosen').textContent = chosen ? `${chosen.chunk.name}, level ${chosen.level}` : '';
  if (!chosen) return fillTable('figures', []);
  const { chunk, level } = chosen;
  /** @type {import('preview/data.js').Figures} */
  const figures = { ...data.figures[level][chunk.name], ...chunk.levels[level] };
  const failures = data.check.failures.filter((failure) => failure.chunk === chunk.name && failure.level === level);
  const rows = Object.entries({ ...labels, triangles: 'Triangles', vertices: 'Vertices' }).map(([key, label]) => ({
    cells: [label, shown(figures[key])],
    over: failures.some(({ figure }) => figure === key),
  }));
  fillTable('figures', rows);
}
