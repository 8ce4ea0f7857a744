import { type ComponentChildren, options, render } from 'preact';
import { useCheck } from './check.js';
import { hasCommand } from './engine/command.js';
import { followDisk, saveAll } from './model/disk.js';
import { keepDraft } from './model/shelf.js';
import { useUpdates } from './model/state.js';
import { Results } from './results.js';
import { Source } from './source.js';
import { openFiles } from './transfer.js';
import { visible } from './words.js';

// Catalog text only ever becomes text nodes, and its hidden characters are spelled out in every one.
function spelledOut(children: ComponentChildren): ComponentChildren {
  if (Array.isArray(children)) return children.map(spelledOut);
  return typeof children === 'string' ? visible(children) : children;
}
options.vnode = ({ props }) => {
  if (props?.children) props.children = spelledOut(props.children);
};

function Page() {
  useUpdates();
  const check = useCheck();
  return (
    <>
      <Source check={check} />
      <Results check={check} />
    </>
  );
}

addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  void openFiles([...event.dataTransfer.files]);
});
// The key of another run of `toolvet ui`.
addEventListener('hashchange', () => location.reload());

keepDraft();
if (hasCommand) {
  void followDisk();
  addEventListener('keydown', (event) => {
    if (event.key.toLowerCase() !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    saveAll();
  });
}
const main = document.querySelector('main') as HTMLElement;
main.replaceChildren();
render(<Page />, main);
