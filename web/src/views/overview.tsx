import type { Catalog, Checked, Details, Server } from '../engine/answers.js';
import { showFile, showView } from '../model/actions.js';
import { Grade } from '../parts.js';
import { count } from '../words.js';

const faults = (errors: number, warnings: number): string => `${count(errors, 'error')}, ${count(warnings, 'warning')}`;

function ServerRow({ server }: { server: Server }) {
  const facts = [
    `${count(server.tools, 'tool')}: ${faults(server.errors, server.warnings)}`,
    server.tokens !== null && count(server.tokens, 'token'),
    server.dropped_tools > 0 && `the client drops ${count(server.dropped_tools, 'tool')}`,
    server.copy_of !== null && `the same tools as ${server.copy_of}`,
  ];
  return (
    <li>
      {server.score !== null && <Grade score={server.score} />} <b>{server.name}</b> {facts.filter(Boolean).join(' · ')}
    </li>
  );
}

function CatalogRow({ catalog, checked, details }: { catalog: Catalog; checked: Checked; details: Details }) {
  const own = checked.report.findings.filter((finding) => finding.catalog === catalog.name);
  const [errors, warnings] = ['error', 'warn'].map((level) => own.filter(({ severity }) => severity === level).length);
  const refusers = catalog.verdicts.filter(({ accepted }) => !accepted).map(({ target }) => target);
  const choose = (): void => {
    showFile(details.start?.path, catalog.name);
    showView('Findings');
    document.getElementById('tab-Findings')?.focus();
  };
  return (
    <li>
      <button type="button" class="plain" onClick={choose}>
        <Grade score={catalog.score} /> <b>{catalog.name}</b>
      </button>{' '}
      {count(catalog.tools, 'tool')}: <span class={errors ? 'error' : ''}>{faults(errors, warnings)}</span>
      <div class="quiet">{refusers.length ? `Rejected by ${refusers.join(', ')}` : 'Every target accepts it'}</div>
      {catalog.client_limit && <div class="warn">{`${catalog.client}: ${catalog.client_limit}`}</div>}
      {catalog.servers && (
        <ul class="rows inset">
          {catalog.servers.map((server) => (
            <ServerRow key={server.name} server={server} />
          ))}
        </ul>
      )}
      {details.spare_servers.length > 0 && <h2>Switch off first</h2>}
      {details.spare_servers.map(({ name, reason, saving }) => (
        <p class="spare">
          {`${name}: ${reason} `}
          <span class="quiet">{`(${saving})`}</span>
        </p>
      ))}
    </li>
  );
}

export const Overview = ({ checked }: { checked: Checked }) => (
  <ul class="rows">
    {checked.report.catalogs.map((catalog, index) => (
      <CatalogRow key={catalog.name} catalog={catalog} checked={checked} details={checked.details[index]} />
    ))}
  </ul>
);
