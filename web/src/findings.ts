import { h, paged, plainButton, prose } from './dom.js';
import type { View } from './types.js';

const ORDER = ['error', 'warn', 'info'];

export const findingsView: View = ({ report, view }, host) => {
  if (!report.findings.length) return [h('p', {}, 'No findings. Scores shows what would still help a model.')];
  const findings = report.findings.map((finding, index) => ({
    ...finding,
    place: view.findingPlaces[index][0] ?? [0, 0],
  }));
  findings.sort((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));
  const list = h('ul', { class: 'rows' });
  const more = paged(list, findings, ({ severity, tool, message, help, rule, place }) =>
    h(
      'li',
      {},
      plainButton(
        () => host.reveal(place),
        h('b', { class: severity }, severity),
        ' ',
        h('b', {}, tool ?? 'catalog'),
        ' ',
        ...prose(message),
      ),
      h('div', { class: 'quiet' }, ...prose(help ? `${help} · ${rule}` : rule)),
    ),
  );
  return [list, more];
};
