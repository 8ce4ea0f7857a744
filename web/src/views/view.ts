import type { Basis, Catalog, Checked, Details } from '../engine/answers.js';

/** The chosen catalog, from the last check that could read it. A view asks for more on the same basis. */
export interface ViewProps {
  basis: Basis;
  checked: Checked;
  catalog: Catalog;
  details: Details;
}
