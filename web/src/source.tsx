// The left half: the files, the editor, and the ways in and out.
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Check } from './check.js';
import { Editor, type Mark } from './editor.js';
import type { Checked } from './engine/answers.js';
import { hasCommand, lacksKey } from './engine/command.js';
import { clearDraft, close, dropEdits, keepEdits, select, showFile, type, undo } from './model/actions.js';
import { saveAll } from './model/disk.js';
import { isEdited, isOvertaken, isUnsaved, type TextFile } from './model/files.js';
import { undoable } from './model/history.js';
import { bringIn } from './model/shelf.js';
import { currentFile, state } from './model/state.js';
import { Alert, Link, Prose } from './parts.js';
import { copy, download, EXAMPLES, FORMS, openExample, openFiles } from './transfer.js';
import { failureOf, plainWords } from './words.js';

function marksIn(name: string, { report, unread }: Checked): Mark[] {
  const findings = report.findings.flatMap(({ location, related = [], severity, message, help, rule }) =>
    [location, ...related.map((other) => other.location)].flatMap((place) =>
      place?.path === name
        ? { place, severity, message: plainWords(help ? `${message}\n${help}` : message), source: rule }
        : [],
    ),
  );
  const failures = unread.flatMap((error) => {
    const { place, message } = failureOf(error, [name]);
    return place ? { place, severity: 'error' as const, message: plainWords(message) } : [];
  });
  return [...findings, ...failures];
}

const Button = (props: { id: string; isOff?: boolean; onClick: () => unknown; children: string }) => (
  // Not `disabled`, which would drop the focus of whoever pressed it.
  <button type="button" id={props.id} aria-disabled={props.isOff} onClick={() => props.isOff || props.onClick()}>
    {props.children}
  </button>
);

function WaysIn() {
  const picker = useRef<HTMLInputElement>(null);
  const step = undoable(state.history, state.files);
  // Emptied, so that the same choice can be made again.
  const taken = <Value,>(input: { value: string }, value: Value): Value => ((input.value = ''), value);
  return (
    <div class="bar">
      <select
        id="example"
        aria-label="Example"
        onChange={({ currentTarget: own }) => openExample(taken(own, own.value))}
      >
        <option value="">Examples…</option>
        {Object.keys(EXAMPLES).map((name) => (
          <option>{name}</option>
        ))}
      </select>
      <Button id="open" onClick={() => picker.current?.click()}>
        Open files
      </Button>
      <input
        id="picker"
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget: own }) => openFiles(taken(own, [...(own.files ?? [])]))}
      />
      {state.files.some(({ home }) => home === 'disk') && (
        <Button id="save" isOff={!state.files.some(isUnsaved)} onClick={saveAll}>
          Save
        </Button>
      )}
      {!hasCommand && (
        <Button id="clear" isOff={!state.trial && !state.files.some(({ text }) => text)} onClick={clearDraft}>
          Clear draft
        </Button>
      )}
      <Button id="undo" isOff={!step} onClick={undo}>
        {step ? `Undo ${step.what}` : 'Undo'}
      </Button>
      {state.shelved.length > 0 && (
        <select
          id="drafts"
          aria-label="Other drafts"
          onChange={({ currentTarget: own }) => bringIn(taken(own, own.value))}
        >
          <option value="">{`Other drafts (${state.shelved.length})…`}</option>
          {state.shelved.map(({ key, title }) => (
            <option value={key}>{title}</option>
          ))}
        </select>
      )}
    </div>
  );
}

function label(file: TextFile): string {
  if (isUnsaved(file)) return `${file.name} (not saved)`;
  if (file.home === 'gone') return `${file.name} (gone)`;
  if (file.home === 'page' && hasCommand && file.text) return `${file.name} (only on this page)`;
  return isEdited(file) && file.base ? `${file.name} (edited)` : file.name;
}

function FileBar({ file, onSearch }: { file: TextFile; onSearch: () => void }) {
  return (
    <div class="bar file">
      <select id="file" aria-label="File" value={file.name} onChange={(event) => showFile(event.currentTarget.value)}>
        {state.files.map((own) => (
          <option value={own.name}>{label(own)}</option>
        ))}
      </select>
      {file.home === 'page' && (state.files.length > 1 || file.text) && (
        <Button id="close" onClick={() => close(file)}>
          Close
        </Button>
      )}
      {isEdited(file) && file.base && file.home !== 'gone' && (
        <Button id="drop" onClick={() => dropEdits(file)}>
          Drop edits
        </Button>
      )}
      <Button id="search" onClick={onSearch}>
        Find
      </Button>
    </div>
  );
}

const Overtaken = ({ file }: { file: TextFile }) => (
  <Alert>
    {`${file.name} changed on disk after you began to edit it, so it is not saved until you choose. `}
    <button type="button" onClick={() => dropEdits(file)}>
      Load from disk
    </button>{' '}
    <button type="button" onClick={() => keepEdits(file)}>
      Keep mine
    </button>
  </Alert>
);

const Gone = ({ file }: { file: TextFile }) => (
  <Alert>
    {`${file.name} is no longer among the sources. Your edited text is kept to copy or download, and is not checked. `}
    <button type="button" onClick={() => close(file)}>
      Drop it
    </button>
  </Alert>
);

/** They stand under the editor, where their coming and going moves nothing else. */
function Problems({ check: { newest, failures } }: { check: Check }) {
  const trouble = state.trouble ?? newest.error;
  const problems = trouble ? [{ message: trouble, place: undefined }] : failures;
  return (
    <div id="problems">
      {problems.map(({ message, place }) => (
        <Alert>
          {place ? (
            <Link to={place}>
              <Prose text={message} />
            </Link>
          ) : (
            <Prose text={message} />
          )}
        </Alert>
      ))}
    </div>
  );
}

function WaysOut({ check }: { check: Check }) {
  return (
    <div class="bar">
      <select
        id="form"
        aria-label="Form to copy or download"
        value={state.form}
        onChange={(event) => select({ form: event.currentTarget.value })}
      >
        {Object.entries(FORMS).map(([value, title]) => (
          <option value={value}>{title}</option>
        ))}
      </select>
      <Button id="copy" onClick={() => copy(check)}>
        Copy
      </Button>
      <Button id="download" onClick={() => download(check)}>
        Download
      </Button>
      <span id="notice" role="status">
        {state.notice && <Prose text={state.notice} />}
      </span>
    </div>
  );
}

export function Source({ check }: { check: Check }) {
  const file = currentFile();
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>();
  const { value: checked, isCurrent } = check.newest;
  useLayoutEffect(() => {
    editor.current ??= new Editor(host.current as HTMLElement, type);
    editor.current.show(file, state.files);
  }, [file, state.files]);
  // The marks of an older text stay, and move with the typing.
  useLayoutEffect(() => {
    if (checked && isCurrent) editor.current?.underline(marksIn(file.name, checked));
  }, [checked, isCurrent, file.id]);
  useLayoutEffect(() => state.place && editor.current?.reveal(state.place), [state.place]);
  return (
    <section class="source" aria-label="Catalog">
      {lacksKey && (
        <Alert>
          <Prose text="This address lacks its key, so your files are not shown. Open the whole address that `toolvet ui` printed." />
        </Alert>
      )}
      <WaysIn />
      <FileBar file={file} onSearch={() => editor.current?.search()} />
      {state.files.map((own) =>
        own.home === 'gone' ? (
          <Gone key={own.name} file={own} />
        ) : (
          isOvertaken(own) && <Overtaken key={own.name} file={own} />
        ),
      )}
      <div id="editor" ref={host} />
      <Problems check={check} />
      <WaysOut check={check} />
    </section>
  );
}
